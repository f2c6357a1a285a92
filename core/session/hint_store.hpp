#pragma once

#include <forkpoint/hints.hpp>
#include <map>

namespace forkpoint::detail {

/// Keeps the trails, and enough of their past to undo any unsettled tick.
class HintStore final : public Hints {
public:
    HintStore(double tick_rate, double keep_seconds) : tick_rate_(tick_rate), keep_seconds_(keep_seconds) {}

    void take(const PassView& pass);
    /// Undoes what the ticks from `frame` on added and dropped.
    void rewind(Frame frame);
    /// Frees what neither a rollback nor a sample can reach, now that this state is final.
    void forget(Frame final_frame);

    /// The entries held, dropped ones included.
    std::size_t size() const;
    /// Names the first sample that found only values of another type, until a sample of its type finds one there.
    Status status() const;

private:
    struct Entry {
        double time = 0;
        std::uint64_t sequence = 0;
        Frame added = 0;
        Frame dropped = 0;
        const Schema* schema = nullptr;
        Bytes data;
    };
    struct Trail {
        std::vector<Entry> live;     ///< By time, then by sequence.
        std::vector<Entry> dropped;  ///< By the tick that dropped them.
        Frame touched = -1;          ///< No later tick has changed the trail.
        std::uint64_t pass = 0;      ///< The last pass that trailed it.
    };
    struct Mismatch {
        std::string entity;
        const Schema* sampled = nullptr;  ///< Null if there is no mismatch.
        const Schema* trailed = nullptr;
    };

    std::optional<Around> find(std::string_view entity, const Schema& schema, double time) const override;
    void begin_pass(Trail& trail, Frame frame) const;
    static void insert(Trail& trail, Entry entry);
    /// Removes entries and keeps their buffers for later ones.
    template <class Predicate>
    void recycle(std::vector<Entry>& entries, Predicate unwanted);

    double tick_rate_;
    double keep_seconds_;
    std::map<std::string, Trail, std::less<>> trails_;
    std::vector<Bytes> spare_;
    std::uint64_t passes_ = 0;
    std::uint64_t sequence_ = 0;
    mutable Mismatch mismatch_;
};

}  // namespace forkpoint::detail
