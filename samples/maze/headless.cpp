#include "samples/maze/headless.hpp"

#include <fmt/format.h>

#include <utility>

#include "samples/maze/match/terminal.hpp"

namespace maze {
namespace {

void say_result(const std::string& name, const Session& session, forkpoint::Frame frame) {
    say(fmt::format("{}: frame {}, hash {:016x}, rollbacks {}, avoided {}", name, frame,
                    session.hash_at(frame).value_or(0), session.stats().rollbacks, session.stats().rollbacks_avoided));
}

}  // namespace

forkpoint::Status run_headless(LocalMatch& match, const Settings& settings) {
    const forkpoint::Frame last = settings.frames.value_or(60 * tick_rate);
    if (auto status = match.play_to(last); !status) return status;

    std::string name = "A";
    for (const auto& peer : match.peers()) {
        say_result(name, peer->session(), last);
        ++name[0];
    }
    if (settings.sync_test) {
        say("the sync test passed");
    } else if (match.desync()) {
        say(fmt::format("DESYNC at frame {}", *match.desync()));
    } else if (match.peers().size() > 1) {
        say("in sync");
    }
    return {};
}

forkpoint::Status run_headless(NetworkMatch& match, const Settings& /*settings*/) {
    using Clock = std::chrono::steady_clock;
    catch_interrupts();
    Clock::time_point updated = Clock::now();
    Clock::time_point reported = updated;
    std::string status;
    const auto report = [&] {
        if (const std::string line = match.status_line(); line != std::exchange(status, line)) say(line);
    };
    for (; !match.is_over() && !interrupted(); nap()) {
        const Clock::time_point now = Clock::now();
        if (auto played = match.update(now - std::exchange(updated, now)); !played) return played;
        if (now - reported < std::chrono::seconds(1)) continue;
        reported = now;
        report();
    }
    if (!match.name().empty()) {
        report();
        const Session& session = match.peers().front()->session();
        say_result(match.name(), session, session.final_frame());
    }
    return {};
}

}  // namespace maze
