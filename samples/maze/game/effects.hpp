#pragma once

#include <deque>
#include <forkpoint/events.hpp>
#include <forkpoint/session_base.hpp>

#include "samples/maze/game/rules.hpp"

namespace maze {

/// An event as it is shown.
struct Effect {
    std::uint64_t handle = 0;
    std::string_view type;  ///< One of maze::event.
    forkpoint::Frame frame = 0;
    Deed deed;
    /// It was shown on a wrong guess, and a rollback has undone it.
    bool withdrawn = false;
    /// The session's frame when it was heard or withdrawn, which is when its animation starts.
    forkpoint::Frame since = 0;
};

/// Keeps the latest events of a session for drawing. A game with sound would start and stop its sounds here.
class Effects {
public:
    /// The session must outlive this.
    explicit Effects(forkpoint::SessionBase& session);
    ~Effects();
    Effects(const Effects&) = delete;
    Effects& operator=(const Effects&) = delete;

    /// Oldest first.
    const std::deque<Effect>& latest() const { return latest_; }

private:
    void show(std::string_view type, const forkpoint::Event<Deed>& event, bool withdrawn);

    forkpoint::SessionBase& session_;
    std::vector<forkpoint::Events::Subscription> subscriptions_;
    std::deque<Effect> latest_;
};

}  // namespace maze
