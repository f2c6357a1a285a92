// How long a whole diagnosis takes, down to the line and the variable.

#include <fmt/format.h>

#include <algorithm>

#include "tests/bench/bench.hpp"
#include "tests/samples/blame/match.hpp"

namespace forkpoint::bench {
namespace {

void measure_gallery() {
    std::vector<double> seconds;
    for (const test::blame::Bug& bug : test::blame::all_bugs()) {
        const auto match = test::blame::desynced_match(bug, {test::program(bug.game)});
        const auto start = Clock::now();
        if (match->diagnose().exit_code != 1) throw std::runtime_error(match->recipe());
        seconds.push_back(seconds_since(start));
    }
    const auto slowest = std::ranges::max_element(seconds);
    const test::blame::Bug& bug = test::blame::all_bugs()[slowest - seconds.begin()];
    row(fmt::format("diagnosis of {} gallery bugs, median", seconds.size()), time_text(percentile(seconds, 0.5)),
        fmt::format("slowest {}, {}/{}", time_text(*slowest), bug.game, bug.name));
}

void measure_flock_diagnosis(const std::filesystem::path& folder) {
    const std::string tool = test::program("forkpoint");
    const std::string game = test::program("flock");
    const std::string a = folder / "A.fprec";
    const double one_peer = run_timed({game, folder, "216000", "214200"}, folder).seconds / 2;
    const Run straight = run_timed({tool, "replay", a, "--game", game, "--time-limit", "600"}, folder);
    const Run diagnosis =
        run_timed({tool, "diff", a, folder / "B.fprec", "--game", game, "--time-limit", "600"}, folder, 1);
    if (diagnosis.out.find("gusts` (") == std::string::npos) throw std::runtime_error(diagnosis.out);
    row("diagnosis of an hour of the flock", time_text(diagnosis.seconds),
        fmt::format("one straight replay {}: {:.1f}x; one peer's play {}: {:.1f}x", time_text(straight.seconds),
                    diagnosis.seconds / straight.seconds, time_text(one_peer), diagnosis.seconds / one_peer));
}

}  // namespace

void measure_blame(const std::filesystem::path& folder) {
    measure_gallery();
    measure_flock_diagnosis(folder);
}

}  // namespace forkpoint::bench
