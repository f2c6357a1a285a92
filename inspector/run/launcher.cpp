#include "inspector/run/launcher.hpp"

#include <csignal>
#include <utility>

#include "inspector/process/child.hpp"

namespace forkpoint::analysis {
namespace {

/// Enough for a sanitizer's report, with its stacks and its map of the memory.
constexpr std::size_t kept_output_bytes = 1 << 16;
constexpr std::chrono::milliseconds process_poll{50};

ProcessResult result_of_ended(process::Child& child) {
    if (!child.exit()) return {.output = child.start_error()};
    const auto [code, signal] = *child.exit();
    return {signal != 0 ? ProcessEnd::crashed : ProcessEnd::exited, signal != 0 ? signal : code,
            std::move(child.out())};
}

}  // namespace

ProcessResult launch_plain(const Launch& launch) {
    using Clock = std::chrono::steady_clock;
    process::Child child(launch.command, {.variables = launch.variables});
    std::string& tail = child.out();
    const Clock::time_point started = Clock::now();
    Clock::time_point next_question = started;
    while (true) {
        // This returns with every piece of output, so a flood can neither pile up nor outlast the limit.
        child.wait_for_news(process_poll);
        if (tail.size() > kept_output_bytes) tail.erase(0, tail.size() - kept_output_bytes);
        if (!child.running()) return result_of_ended(child);
        const Clock::time_point now = Clock::now();
        if (std::chrono::floor<std::chrono::seconds>(now - started) >= launch.time_limit) {
            return {ProcessEnd::timed_out, 0, std::move(tail)};
        }
        if (now < next_question) continue;
        if (!launch.keep_waiting()) return {ProcessEnd::stopped, 0, std::move(tail)};
        next_question = now + process_poll;
    }
}

ProcessResult launch_in_terminal(const Launch& launch) {
    process::Child child(launch.command, {.streams = process::Streams::terminal, .variables = launch.variables});
    // Ctrl+C at a debugger's prompt reaches us as well, and is not meant for us.
    const auto previous = std::signal(SIGINT, SIG_IGN);
    while (child.running()) child.wait_for_news(std::chrono::hours(1));
    std::signal(SIGINT, previous);
    return result_of_ended(child);
}

}  // namespace forkpoint::analysis
