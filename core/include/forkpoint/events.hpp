#pragma once

#include <forkpoint/fields.hpp>
#include <functional>

namespace forkpoint {

template <class Data = std::monostate>
struct Event {
    /// Unique in the session, and the same when the event is heard and when it is cancelled.
    std::uint64_t handle = 0;
    /// The tick that emitted it.
    Frame frame = 0;
    Data data{};
};

/// Later versions add members at the end.
template <class Data = std::monostate>
struct Listener {
    /// Once for each event, right after its tick first emits it.
    std::function<void(const Event<Data>&)> heard;
    /// A rollback has ended without emitting the event again: stop the sound. May be empty.
    std::function<void(const Event<Data>&)> cancelled;
    /// Hear an event only once it is final. It comes later, and is never cancelled.
    bool final_only = false;
};

/// Lets ticks start sounds and effects although they run more than once. After a rollback, an event that is emitted
/// again with the same type, frame and data is confirmed silently; identical events are counted, not merged.
/// Listeners are called from advance() and settle(), never during a tick, and may subscribe and unsubscribe.
class Events {
public:
    enum class Subscription : std::uint64_t {};

    /// Hears the events of this type that were emitted with a Data. SessionBase::status() tells of a mismatch.
    template <class Data = std::monostate>
    Subscription subscribe(std::string type, Listener<Data> listener) {
        const bool final_only = listener.final_only;
        return add({std::move(type), detail::schema_of<Data>().get(), final_only,
                    [listener = std::move(listener)](bool cancelled, std::uint64_t handle, Frame frame, ByteView data) {
                        const auto& call = cancelled ? listener.cancelled : listener.heard;
                        Event<Data> event{handle, frame};
                        if (call && detail::decode_whole(data, event.data)) call(event);
                    }});
    }
    virtual void unsubscribe(Subscription subscription) = 0;

protected:
    struct Subscriber {
        std::string type;
        const detail::Schema* schema = nullptr;
        bool final_only = false;
        std::function<void(bool cancelled, std::uint64_t handle, Frame frame, ByteView data)> call;
    };
    ~Events() = default;
    virtual Subscription add(Subscriber subscriber) = 0;
};

}  // namespace forkpoint
