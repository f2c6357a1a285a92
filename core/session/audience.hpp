#pragma once

#include <forkpoint/detail/observer.hpp>

namespace forkpoint::detail {

/// A session's observers. One that comes late hears nothing of the frames before its first.
class Audience {
public:
    bool empty() const { return members_.empty(); }
    void add(Observer& observer, Frame first) { members_.push_back({&observer, first}); }
    void remove(const Observer& observer) {
        std::erase_if(members_, [&](const Member& member) { return member.observer == &observer; });
    }

    template <class Call>
    void tell(Call call) const {
        for (const Member& member : members_) call(*member.observer);
    }
    /// For a step that belongs to a frame.
    template <class Call>
    void tell(Frame frame, Call call) const {
        for (const Member& member : members_) {
            if (frame >= member.first) call(*member.observer);
        }
    }
    void tell_final(const FinalView& state) const {
        for (const Member& member : members_) {
            member.observer->on_final(state.head.frame == member.first ? FinalView{state.head, state.state} : state);
        }
    }

private:
    struct Member {
        Observer* observer;
        Frame first;
    };
    std::vector<Member> members_;
};

}  // namespace forkpoint::detail
