// How long it takes to triage a folder, to shrink a match and to verify a build.

#include <fmt/format.h>

#include "tests/bench/bench.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::bench {
namespace {

struct TriageCost {
    double first = 0;
    double second = 0;
    double megabytes = 0;
};

/// Six in seven desync, and so get a report.
void record_matches(const std::filesystem::path& folder, int first, int end) {
    constexpr std::array faults{"none",        "stray-draw",   "local-seat", "unsaved-flag", "unsaved-counter",
                                "draw-writes", "pointer-order"};
    for (int number = first; number < end; ++number) {
        run_timed({test::program("fault-gallery"), "--fault", faults[number % faults.size()], "--seed",
                   std::to_string(number + 1), "--tick", std::to_string(20 + number % 100), "--frames", "240", "--out",
                   folder / fmt::format("reports/{}/{}", number % 7, number)},
                  folder);
    }
}

TriageCost cost_of_triage(const std::filesystem::path& folder) {
    const std::vector<std::string> command{test::program("forkpoint"), "triage", folder / "reports", "-o",
                                           folder / "triage"};
    std::vector<double> firsts;
    for (int round = 0; round < 3; ++round) {
        std::filesystem::remove_all(folder / "triage");
        firsts.push_back(run_timed(command, folder, 1).seconds);
    }
    const double second = run_timed(command, folder, 1).seconds;
    std::filesystem::remove_all(folder / "triage");
    return {percentile(firsts, 0.5), second, peak_memory(command, folder, 1)};
}

}  // namespace

void measure_triage(const std::filesystem::path& folder) {
    constexpr int few = 300;
    constexpr int many = 10 * few;
    record_matches(folder, 0, few);
    const TriageCost small = cost_of_triage(folder);
    record_matches(folder, few, many);
    const TriageCost large = cost_of_triage(folder);
    row(fmt::format("triage of {} matches, no game", few), fmt::format("{:.0f} a second", few / small.first),
        time_text(small.first));
    row(fmt::format("the same for {}", many), fmt::format("{:.0f} a second", many / large.first),
        fmt::format("{:.1f}x the time of {}", large.first / small.first, few));
    row("a second run on those", time_text(large.second), fmt::format("the first {}", time_text(large.first)));
    row("its first run's peak memory", fmt::format("{:.0f} MB", large.megabytes),
        fmt::format("{:.0f} MB for {}", small.megabytes, few));
}

void measure_proof(const std::filesystem::path& folder) {
    const std::string tool = test::program("forkpoint");
    const std::string game = test::program("fault-gallery");
    const std::string a = folder / "match/A.fprec";
    const std::string b = folder / "match/B.fprec";
    run_timed({game, "--fault", "unsaved-counter", "--tick", "3400", "--frames", "3600", "--out", folder / "match"},
              folder);
    const double diagnosis = run_timed({tool, "diff", a, b, "--game", game}, folder, 1).seconds;
    const double shrinking =
        run_timed({tool, "shrink", a, b, "--game", game, "-o", folder / "small.fprec"}, folder).seconds;
    const double passing =
        run_timed({tool, "verify", a, b, "--game", fmt::format("\"{}\" --mended", game)}, folder).seconds;
    row("shrink of 3,600 frames", time_text(shrinking),
        fmt::format("one diagnosis {}: {:.1f}x", time_text(diagnosis), shrinking / diagnosis));
    row("verify of its fix", time_text(passing), fmt::format("{:.1f}x one diagnosis", passing / diagnosis));
}

}  // namespace forkpoint::bench
