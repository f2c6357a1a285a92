#include "samples/maze/match/match.hpp"

#include <fmt/core.h>

namespace maze {

std::string Match::describe(const Health& health) const {
    const Session& session = peers_.front()->session();
    std::string sync = "sync not yet checked";
    if (health.verified >= 0) sync = fmt::format("in sync to frame {}", health.verified);
    if (health.desync) sync = fmt::format("DESYNC at frame {}", *health.desync);
    return fmt::format("frame {} | ping {} ms | rollbacks {} | avoided {} | {}", session.frame(), health.ping.count(),
                       session.stats().rollbacks, session.stats().rollbacks_avoided, sync);
}

forkpoint::Status unless_stalled(const forkpoint::Status& status) {
    return status.code() == forkpoint::Code::stalled ? forkpoint::Status() : status;
}

}  // namespace maze
