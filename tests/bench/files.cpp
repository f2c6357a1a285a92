// How large recordings are, and what it costs to read them.

#include <fmt/format.h>

#include <sstream>

#include "formats/recording/track.hpp"
#include "tests/bench/baselines.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::bench {
namespace {

namespace fs = std::filesystem;

constexpr Frame hour = 216'000;

/// Two recordings of the swarm that diverge 30 seconds before their end.
struct Pair {
    Pair(const fs::path& parent, Frame length, std::uint64_t units = 2000)
        : folder(parent / fmt::format("swarm-{}-{}", units, length)),
          frames(length),
          a((folder / "A.fprec").string()),
          b((folder / "B.fprec").string()),
          memory(
              peak_memory({test::program("swarm"), "--units", std::to_string(units), "--frames", std::to_string(frames),
                           "--stray-draw", std::to_string(frames - 1800), "--out", folder.string()},
                          parent)) {}

    std::vector<std::string> diff() const { return {test::program("forkpoint"), "diff", a, b}; }

    fs::path folder;
    Frame frames;
    std::string a;
    std::string b;
    double memory;
};

double megabytes(const fs::path& file) {
    return static_cast<double>(fs::file_size(file)) / 1e6;
}

void measure_sizes(const Pair& full, const fs::path& folder) {
    const auto record = [&](std::vector<std::string> command) {
        command.insert(command.end(),
                       {"--frames", std::to_string(hour), "--force", "--out", (folder / "size").string()});
        run_timed(command, folder);
        return megabytes(folder / "size" / "A.fprec");
    };
    const auto as_json = [](const auto& world) { return static_cast<double>(json_of(world).size()); };
    row("swarm, full, a frame", fmt::format("{:.0f} B", megabytes(full.a) * 1e6 / hour),
        fmt::format("state as JSON {:.0f} B", as_json(swarm::new_world(2000))));
    row("swarm, light, an hour", fmt::format("{:.2f} MB", record({test::program("swarm"), "--light"})),
        fmt::format("full {:.1f} MB", megabytes(full.a)));
    row("coin chase, full, an hour", fmt::format("{:.2f} MB", record({test::program("coin-chase")})),
        fmt::format("states as JSON {:.1f} MB", as_json(coin_chase::new_world(0x5EED)) * hour / 1e6));
}

void measure_diff(const Pair& pair, const fs::path& folder) {
    const std::string plain = (folder / "plain.sqlite").string();
    for (const char* table : {"a", "b"}) {
        run_timed({"sqlite3", plain,
                   fmt::format("CREATE TABLE {0}(frame INTEGER PRIMARY KEY, hash INTEGER); "
                               "INSERT INTO {0} SELECT value, random() FROM generate_series(1, {1})",
                               table, hour)},
                  folder);
    }
    // They take turns, so that a change in the machine's speed hits all alike.
    std::vector<double> scans;
    std::vector<double> diffs;
    std::vector<double> starts;
    for (int round = 0; round < 101; ++round) {
        scans.push_back(
            run_timed({"sqlite3", plain, "SELECT max(hash) FROM a; SELECT max(hash) FROM b"}, folder).seconds);
        diffs.push_back(run_timed(pair.diff(), folder, 1).seconds);
        starts.push_back(run_timed({test::program("forkpoint"), "--version"}, folder).seconds);
    }
    const double scan = percentile(scans, 0.5);
    const double diff = percentile(diffs, 0.5);
    row("diff of two hours, whole process", time_text(diff),
        fmt::format("sqlite3 max(hash) {}: {:.2f}x; --version alone {}", time_text(scan), diff / scan,
                    time_text(percentile(starts, 0.5))));
}

void measure_memory(const Pair& brief, const Pair& full, const fs::path& folder) {
    const auto report = [](const char* what, double longer, double shorter) {
        row(what, fmt::format("{:.0f} MB", longer), fmt::format("a tenth of the length {:.0f} MB", shorter));
    };
    report("memory, recording two peers for an hour", full.memory, brief.memory);
    report("memory, diff of two hours", peak_memory(full.diff(), folder, 1), peak_memory(brief.diff(), folder, 1));
    const auto import = [&](Frame frames) {
        const std::string log = (folder / "log.jsonl").string();
        const std::string recording = (folder / "A.fprec").string();
        run_timed({test::program("swarm"), "--frames", std::to_string(frames), "--force", "--out", folder.string()},
                  folder);
        run_timed({test::program("forkpoint"), "export", recording, "--force", "-o", log}, folder);
        return peak_memory({test::program("forkpoint"), "import", log, "--force", "-o", recording}, folder);
    };
    report("memory, import of 4,000 frames", import(4000), import(400));
}

}  // namespace

double slowest_read_seconds(const fs::path& recording) {
    const formats::Track track = formats::open_recording(recording).at(0);
    std::vector<formats::FrameRange> windows = track.extents();
    const Frame whole_from = track.state_ranges().back().first;
    std::erase_if(windows, [&](formats::FrameRange window) { return window.first < whole_from; });
    std::vector<double> seconds(51);
    for (std::size_t i = 0; i < seconds.size(); ++i) {
        const Frame frame = windows[i * 37 % (windows.size() - 1)].last;
        const auto start = Clock::now();
        if (!track.read(frame).value().state) throw std::runtime_error("a state is missing");
        seconds[i] = seconds_since(start);
    }
    return percentile(seconds, 0.5);
}

double packed_bytes(const fs::path& a, const fs::path& b, const fs::path& folder) {
    const fs::path out = folder / "packed.fprec";
    run_timed({test::program("forkpoint"), "pack", a, b, "--around-divergence", "--force", "-o", out}, folder);
    return static_cast<double>(fs::file_size(out));
}

void measure_files(const fs::path& folder) {
    const Pair full(folder, hour);
    const Pair brief(folder, hour / 10);
    measure_sizes(full, folder);
    measure_diff(full, folder);
    row("two hours packed around the divergence", fmt::format("{:.2f} MB", packed_bytes(full.a, full.b, folder) / 1e6),
        fmt::format("a tenth of the length {:.2f} MB", packed_bytes(brief.a, brief.b, folder) / 1e6));
    const double seek = slowest_read_seconds(full.a);
    row("reading the frame furthest from a keyframe", time_text(seek),
        "a tenth of the length " + time_text(slowest_read_seconds(brief.a)));
    const double large = slowest_read_seconds(Pair(folder, 3600, 20'000).a);
    row("the same with 20,000 units", time_text(large),
        fmt::format("{:.1f} times the time of 2,000 units", large / seek));
    measure_memory(brief, full, folder);
    time_inspector("inspector", full.a, full.b, folder);
}

}  // namespace forkpoint::bench
