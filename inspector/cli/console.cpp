#include "inspector/cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "inspector/cli/terminal.hpp"
#include "inspector/report/report.hpp"

namespace forkpoint::cli {
namespace {

using namespace std::chrono_literals;

/// Windows calls the handler on a thread of its own.
std::atomic<int> caught_signal = 0;

void on_interrupt(int signal) {
    caught_signal = signal;
    std::signal(signal, SIG_DFL);
}

std::string_view environment_value(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

bool is_terminal(std::FILE* stream) {
    return takes_escapes(stream) && environment_value("TERM") != "dumb";
}

void put_on_stderr(const std::string& text) {
    std::fputs(text.c_str(), stderr);
    std::fflush(stderr);
}

bool wants_colour(Colour colour) {
    if (colour != Colour::automatic) return colour == Colour::always;
    return is_terminal(stdout) && environment_value("NO_COLOR").empty();
}

}  // namespace

Console::Console(Colour colour, bool json)
    : json_(json),
      coloured_(wants_colour(colour)),
      bar_wanted_(is_terminal(stderr)),
      next_bar_(std::chrono::steady_clock::now() + 100ms) {}

Console::~Console() {
    clear_bar();
}

std::size_t Console::columns() {
    return is_terminal(stdout) ? terminal_columns() : 0;
}

std::string Console::heading(std::string_view text) const {
    return coloured_ ? "\x1b[1m" + analysis::printable(text) + "\x1b[0m\n" : line(text);
}

void Console::warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) tell("warning: " + warning);
}

void Console::tell(std::string_view message) {
    clear_bar();
    put_on_stderr("forkpoint: " + line(message));
}

formats::Progress Console::progress() {
    return [this](std::string_view activity, double done) {
        if (bar_wanted_ && std::chrono::steady_clock::now() >= next_bar_) draw_bar(activity, done);
        return caught_signal == 0;
    };
}

void Console::draw_bar(std::string_view activity, double done) {
    constexpr int width = 24;
    const double share = done > 0 ? std::min(done, 1.0) : 0.0;
    const std::string bar(static_cast<std::size_t>(share * width), '#');
    // The activity is cut so that the line cannot wrap, which would leave old bars behind.
    const std::string text =
        fmt::format("\r[{:.<{}}] {:3.0f}% {:.44}\x1b[K", bar, width, share * 100, analysis::printable(activity));
    put_on_stderr(text);
    bar_shown_ = true;
    next_bar_ = std::chrono::steady_clock::now() + 100ms;
}

void Console::clear_bar() {
    if (bar_shown_) put_on_stderr("\r\x1b[K");
    bar_shown_ = false;
}

void Console::catch_interrupts() {
    const auto take = [](int signal) {
        if (std::signal(signal, on_interrupt) == SIG_IGN) std::signal(signal, SIG_IGN);
    };
    take(SIGINT);
    take(SIGTERM);
#ifdef SIGHUP
    take(SIGHUP);
#endif
#ifdef SIGBREAK
    take(SIGBREAK);
#endif
}

void Console::resume_interrupt() {
    if (caught_signal != 0) end_by_signal(caught_signal);
}

void Console::forget_interrupt() {
    caught_signal = 0;
}

std::string line(std::string_view text) {
    return analysis::printable(text) + '\n';
}

}  // namespace forkpoint::cli
