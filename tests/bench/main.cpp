#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "samples/common/support.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::bench {

double percentile(std::vector<double> values, double share) {
    std::sort(values.begin(), values.end());
    return values.at(static_cast<std::size_t>(share * static_cast<double>(values.size() - 1)));
}

void row(const std::string& what, const std::string& figure, const std::string& baseline) {
    fmt::print("  {:<46} {:>12}   {}\n", what, figure, baseline);
    std::fflush(stdout);
}

std::string time_text(double seconds) {
    if (seconds < 1e-3) return fmt::format("{:.2f} us", seconds * 1e6);
    return seconds < 1 ? fmt::format("{:.2f} ms", seconds * 1e3) : fmt::format("{:.2f} s", seconds);
}

}  // namespace forkpoint::bench

int main(int argc, char** argv) {
    using namespace forkpoint;
    const std::array sections = {std::pair{"game-thread", &bench::measure_game_thread},
                                 std::pair{"writer", &bench::measure_writer},
                                 std::pair{"files", &bench::measure_files},
                                 std::pair{"flock", &bench::measure_flock},
                                 std::pair{"inspector", &bench::measure_inspector},
                                 std::pair{"budget", &bench::measure_budget},
                                 std::pair{"logs", &bench::measure_logs},
                                 std::pair{"blame", &bench::measure_blame},
                                 std::pair{"triage", &bench::measure_triage},
                                 std::pair{"proof", &bench::measure_proof}};
    const std::vector<std::string> wanted(argv + 1, argv + argc);
    for (const std::string& name : wanted) {
        if (std::ranges::any_of(sections, [&](const auto& section) { return name == section.first; })) continue;
        fmt::print(
            "Usage: ./run bench [game-thread] [writer] [files] [flock] [inspector] [budget] [logs] [blame] [triage] "
            "[proof]\n");
        return name == "--help" ? 0 : 2;
    }
    return samples::run_program("forkpoint-bench", [&] {
        for (const auto& [name, measure] : sections) {
            if (!wanted.empty() && std::ranges::count(wanted, name) == 0) continue;
            fmt::print("{}\n", name);
            measure(test::Scratch().path());
        }
        return 0;
    });
}
