#pragma once

#include <deque>
#include <set>

#include "formats/recording/commit.hpp"
#include "formats/recording/span_builder.hpp"

namespace forkpoint::formats::recording {

/// Makes room in a recording by giving up states and in-tick records, in this order:
///
/// 1. Those of the oldest spans, but for a keyframe now and then. Keyframes may take a quarter of the budget.
/// 2. The keyframes.
/// 3. Those around alarms, other than the first few.
///
/// The recent past stays, and so do the first state and adopted ones, to which no tick leads.
class Thinner {
public:
    explicit Thinner(std::uint64_t budget) : budget_(budget) {}

    /// A span that is in the file, and will not grow. Those of a track come in order.
    void add(const PackedSpan& packed, std::uint64_t timeline);
    void keep_around(Frame alarm);

    /// Whether the file would pass its budget with so much more in it, and there is something to give up.
    bool is_due(Database& database, std::uint64_t incoming, Frame newest) const;
    /// If the commit fails, this object is of no use: keep a copy.
    void make_room(Commit& commit, std::uint64_t incoming, Frame newest, codec::LabelNumbers& labels);

private:
    enum class Keep : std::uint8_t { never, for_now, always };

    struct Entry {
        Span span;
        std::uint64_t timeline = 0;
        std::size_t keyframe_bytes = 0;
        Keep keyframe = Keep::never;
        /// Once that is all that is left of the states.
        std::size_t stored_bytes = 0;
    };

    /// False if nothing is left to give up.
    bool thin_one(Commit& commit, Frame newest, codec::LabelNumbers& labels);
    void thin(Commit& commit, Entry entry, codec::LabelNumbers& labels);
    void drop_oldest_keyframe(Commit& commit);

    std::uint64_t budget_;
    /// Each with the oldest first.
    std::deque<Entry> whole_;
    std::deque<Entry> keyframes_;
    std::deque<Entry> near_later_alarms_;
    std::uint64_t keyframes_bytes_ = 0;
    std::vector<FrameRange> first_alarms_;
    std::set<Frame> alarms_;
    /// By timeline.
    std::map<std::uint64_t, Frame> last_keyframe_;
    std::set<std::int64_t> noted_tracks_;
};

}  // namespace forkpoint::formats::recording
