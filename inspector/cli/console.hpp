#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "formats/base/error.hpp"

namespace forkpoint::cli {

enum class Colour : std::uint8_t { automatic, always, never };

/// The terminal, or whatever stands in its place: colour, messages, the progress bar and Ctrl+C.
class Console {
public:
    explicit Console(Colour colour, bool json = false);
    /// Takes the progress bar off the screen.
    ~Console();
    Console(const Console&) = delete;
    Console& operator=(const Console&) = delete;

    /// Whether stdout gets one JSON document in place of text.
    bool wants_json() const { return json_; }
    /// Whether stdout gets colour.
    bool coloured() const { return coloured_; }
    /// The width of the terminal on stdout; 0 if there is none.
    static std::size_t columns();
    /// A line of stdout made printable, and bold where there is colour.
    std::string heading(std::string_view text) const;

    /// One printable line each on stderr.
    void warn(const std::vector<std::string>& warnings);
    void tell(std::string_view message);

    /// Draws a bar once a job has taken a moment, if stderr is a terminal. Cancels the job after an interrupt.
    formats::Progress progress();

    /// From now on the first SIGINT, SIGTERM or SIGHUP cancels the job, so that it removes its temporary files.
    static void catch_interrupts();
    /// Ends the process by the signal that was caught, if there was one.
    static void resume_interrupt();
    static void forget_interrupt();

private:
    void draw_bar(std::string_view activity, double done);
    void clear_bar();

    bool json_;
    bool coloured_;
    bool bar_wanted_;
    bool bar_shown_ = false;
    std::chrono::steady_clock::time_point next_bar_;
};

/// A line of stdout made printable.
std::string line(std::string_view text);

}  // namespace forkpoint::cli
