#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

namespace forkpoint::bench {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

/// `share` is from 0 to 1.
double percentile(std::vector<double> values, double share);

/// Prints one figure beside its baseline.
void row(const std::string& what, const std::string& figure, const std::string& baseline);
/// With a fitting unit.
std::string time_text(double seconds);

struct Run {
    double seconds = 0;
    std::string out;
};

/// Runs a program found on the PATH, and throws unless it exits with `expected`.
Run run_timed(const std::vector<std::string>& command, const std::filesystem::path& folder, int expected = 0);
/// The program's peak resident memory, in MB.
double peak_memory(std::vector<std::string> command, const std::filesystem::path& folder, int expected = 0);

/// The median time to read the last frame of a window that has all its states, coming from another window.
double slowest_read_seconds(const std::filesystem::path& recording);
/// The size of what `pack --around-divergence` makes of them.
double packed_bytes(const std::filesystem::path& a, const std::filesystem::path& b,
                    const std::filesystem::path& folder);

void time_inspector(const std::string& what, const std::string& a, const std::string& b,
                    const std::filesystem::path& folder);

void measure_inspector(const std::filesystem::path& folder);
void measure_flock(const std::filesystem::path& folder);
void measure_budget(const std::filesystem::path& folder);
void measure_game_thread(const std::filesystem::path& folder);
void measure_writer(const std::filesystem::path& folder);
void measure_files(const std::filesystem::path& folder);
void measure_logs(const std::filesystem::path& folder);
void measure_blame(const std::filesystem::path& folder);
void measure_triage(const std::filesystem::path& folder);
void measure_proof(const std::filesystem::path& folder);

}  // namespace forkpoint::bench
