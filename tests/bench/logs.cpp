#include <fmt/format.h>
#include <fmt/os.h>

#include "tests/bench/bench.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::bench {
namespace {

constexpr std::size_t log_bytes = 200'000'000;

struct LogForm {
    const char* what;
    int lines_a_frame;
    /// With the frame, a unit and its position, and the peer's hour.
    const char* line;
    std::vector<std::string> options;
    /// Whether every line differs from the middle on, and not just one.
    bool spreads;
};

void write_log(const std::filesystem::path& file, const LogForm& form, std::size_t bytes, bool is_second) {
    auto out = fmt::output_file(file.string(), fmt::buffer_size = 1 << 20);
    bool has_differed = false;
    for (std::size_t line = 0, size = 0; size < bytes; ++line) {
        const bool differs = is_second && size > bytes / 2 && (form.spreads || !std::exchange(has_differed, true));
        const std::size_t position = line * 2654435761U % 80000 + (differs ? 10001 : 10000);
        const std::string text = fmt::format(fmt::runtime(form.line), line / form.lines_a_frame,
                                             line % form.lines_a_frame, position, is_second ? 21 : 10);
        out.print("{}\n", text);
        size += text.size() + 1;
    }
}

struct LogCost {
    double own = 0;
    double gnu = 0;
    double megabytes = 0;
};

LogCost cost_of_logs(const std::filesystem::path& folder, const LogForm& form, std::size_t bytes) {
    write_log(folder / "A.log", form, bytes, false);
    write_log(folder / "B.log", form, bytes, true);
    std::vector<std::string> command{test::program("forkpoint"), "diff", folder / "A.log", folder / "B.log"};
    command.insert(command.end(), form.options.begin(), form.options.end());
    std::vector<double> own;
    std::vector<double> gnu;
    for (int round = 0; round < 5; ++round) {
        own.push_back(run_timed(command, folder, 1).seconds);
        gnu.push_back(
            run_timed({"sh", "-c", R"(diff "$0" "$1" >/dev/null)", folder / "A.log", folder / "B.log"}, folder, 1)
                .seconds);
    }
    return {percentile(own, 0.5), percentile(gnu, 0.5), peak_memory(command, folder, 1)};
}

}  // namespace

void measure_logs(const std::filesystem::path& folder) {
    const char* plain = "step {0}: unit {1} pos {2} hp 100 state walking";
    const std::vector<std::string> by_step{"--frame-regex", R"(step (\d+))"};
    const LogForm forms[] = {{"two 200 MB logs that part in the middle", 40, plain, by_step, true},
                             {"the same with only one line that differs", 40, plain, by_step, false},
                             {"with time stamps to strip",
                              40,
                              "[{3}:00:00.{1:03}] step {0}: unit {1} pos {2} hp 100",
                              {by_step[0], by_step[1], "--strip-regex", R"(^\[[\d:.]+\] )"},
                              true},
                             {"with no options", 40, plain, {}, true},
                             {"with one line a frame", 1, plain, by_step, true}};
    for (const LogForm& form : forms) {
        const LogCost cost = cost_of_logs(folder, form, log_bytes);
        row(form.what, time_text(cost.own),
            fmt::format("GNU diff {}: {:.2f}x; in {:.0f} MB", time_text(cost.gnu), cost.own / cost.gnu,
                        cost.megabytes));
        if (&form != forms) continue;
        const LogCost tenth = cost_of_logs(folder, form, log_bytes / 10);
        row("a tenth of them", time_text(tenth.own),
            fmt::format("the whole takes {:.1f}x; in {:.0f} MB", cost.own / tenth.own, tenth.megabytes));
    }
}

}  // namespace forkpoint::bench
