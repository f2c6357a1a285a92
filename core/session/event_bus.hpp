#pragma once

#include <forkpoint/detail/pass_log.hpp>
#include <forkpoint/events.hpp>

namespace forkpoint::detail {

/// Follows each event from its first emission until it is final or cancelled.
class EventBus final : public Events {
public:
    /// `ticks` is the most that are ever unsettled at once.
    explicit EventBus(std::size_t ticks) : ring_(ticks) {}

    void unsubscribe(Subscription subscription) override;

    /// Matches a pass's events against those of the tick's pass before it.
    void take(const PassView& pass);
    /// The tick will not run again.
    void settle(Frame tick);
    /// Calls the listeners for all that has happened since the last call: cancellations first.
    void dispatch();
    /// Names the first listener whose events have all come with data of another type.
    Status status() const;

private:
    struct Entry {
        std::uint64_t handle = 0;  ///< 0 once a later pass has taken it over.
        Frame frame = 0;
        const Schema* schema = nullptr;
        Slice type;
        Slice data;
    };
    struct List {
        std::vector<Entry> entries;
        Bytes arena;
        void add(Entry entry, ByteView from);
        void clear();
    };
    struct Listening {
        Subscription id{};
        /// Older events were never heard, so they are not cancelled either.
        std::uint64_t first_handle = 0;
        bool active = true;
        Subscriber subscriber;
        bool served = false;             ///< An event has come with the data that it wants.
        const Schema* missed = nullptr;  ///< The data of an event that has not.
    };

    Subscription add(Subscriber subscriber) override;
    List& tick_list(Frame tick) { return ring_[static_cast<std::size_t>(tick) % ring_.size()]; }
    void tell(List& list, bool final_only, bool cancelled);

    std::vector<List> ring_;
    List previous_;
    List cancelled_;
    List fresh_;
    List settled_;
    std::uint64_t next_handle_ = 1;
    std::uint64_t next_subscription_ = 1;
    /// By pointer, so that a listener may subscribe while it is being called.
    std::vector<std::unique_ptr<Listening>> listeners_;
};

}  // namespace forkpoint::detail
