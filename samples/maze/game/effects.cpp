#include "samples/maze/game/effects.hpp"

namespace maze {

Effects::Effects(forkpoint::SessionBase& session) : session_(session) {
    for (const std::string_view type :
         {event::dew, event::moonflower, event::caught, event::banished, event::cleared}) {
        const forkpoint::Listener<Deed> listener{
            .heard = [this, type](const forkpoint::Event<Deed>& event) { show(type, event, false); },
            .cancelled = [this, type](const forkpoint::Event<Deed>& event) { show(type, event, true); },
            // A fanfare that is taken back is worse than one that comes a few frames late.
            .final_only = type == event::cleared,
        };
        subscriptions_.push_back(session.events().subscribe(std::string(type), listener));
    }
}

Effects::~Effects() {
    for (const auto subscription : subscriptions_) session_.events().unsubscribe(subscription);
}

void Effects::show(std::string_view type, const forkpoint::Event<Deed>& event, bool withdrawn) {
    constexpr std::size_t kept = 512;
    if (withdrawn) std::erase_if(latest_, [&](const Effect& shown) { return shown.handle == event.handle; });
    latest_.push_back({event.handle, type, event.frame, event.data, withdrawn, session_.frame()});
    if (latest_.size() > kept) latest_.pop_front();
}

}  // namespace maze
