// How quickly the inspector's window answers.

#include <fmt/format.h>

#include <sstream>

#include "samples/common/support.hpp"
#include "tests/bench/bench.hpp"
#include "tests/recorder/toy/flock.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::bench {

void time_inspector(const std::string& what, const std::string& a, const std::string& b,
                    const std::filesystem::path& folder) {
    const std::string timing = test::test_program("inspector-timing");
    if (!std::filesystem::exists(timing)) return row(what, "skipped", "built without FORKPOINT_GUI");
    std::istringstream lines(
        run_timed({"env", "QT_QPA_PLATFORM=offscreen", "QT_LOGGING_RULES=*.warning=false", timing, a, b}, folder).out);
    std::string name;
    for (double milliseconds = 0; lines >> name >> milliseconds;) {
        row(what + ", " + name, time_text(milliseconds / 1e3), "a 60 Hz frame is 16.67 ms");
    }
}

void measure_inspector(const std::filesystem::path& folder) {
    for (const std::uint32_t units : {2000U, 20'000U}) {
        std::vector<std::string> files;
        for (const bool is_pushed : {false, true}) {
            files.push_back((folder / fmt::format("{}{}.fprec", is_pushed ? "B" : "A", units)).string());
            const auto hooks =
                toy::record_flock(files.back(), {.options = {.offline = true, .max_bytes = 0}, .units = units});
            toy::Flock flock(*hooks, units);
            flock.push_at = is_pushed ? 120 : -1;
            flock.pushes_all = true;
            flock.play_to(1200);
            samples::require(hooks->close());
        }
        time_inspector(fmt::format("{} units", units), files[0], files[1], folder);
    }
}

}  // namespace forkpoint::bench
