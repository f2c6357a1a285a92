#include "samples/maze/match/match.hpp"

#include <fmt/format.h>

#include "samples/maze/match/terminal.hpp"

namespace maze {

std::string Match::status_line() const {
    const Health now = health();
    if (!now.waiting.empty()) return now.waiting;

    std::string sync = now.verified < 0 ? "sync not yet checked" : fmt::format("in sync to frame {}", now.verified);
    if (now.out_of_sync()) {
        sync = fmt::format("DESYNC at frame {}", *now.desync);
    } else if (now.desync) {
        sync += fmt::format(", after a desync at frame {}", *now.desync);
    }
    const Session& session = peers_.front()->session();
    return fmt::format("frame {} | ping {} ms | rollbacks {} | avoided {} | {}", session.frame(), now.ping.count(),
                       session.stats().rollbacks, session.stats().rollbacks_avoided, sync);
}

void Match::announce(std::string line) {
    say(line);
    keep_news(std::move(line));
}

void Match::keep_news(std::string line) {
    constexpr std::size_t kept = 6;
    news_.push_back(std::move(line));
    if (news_.size() > kept) news_.pop_front();
}

forkpoint::Status unless_stalled(const forkpoint::Status& status) {
    return status.code() == forkpoint::Code::stalled ? forkpoint::Status() : status;
}

}  // namespace maze
