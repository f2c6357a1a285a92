#pragma once

#include <set>

#include "formats/text/text_track.hpp"
#include "inspector/gui/data/document.hpp"

namespace forkpoint::gui {

/// An encoded state together with the view of it.
struct HeldState {
    Frame frame = 0;
    detail::SchemaPtr schema;
    Bytes bytes;
    detail::Value root;
    /// For the lines of a text log.
    formats::text::Places places{};

    /// "line 16" for a block of this state; otherwise empty.
    std::string place_of(const detail::Value& block) const;
};
using HeldStatePtr = std::shared_ptr<const HeldState>;

/// Null without bytes or schema. Throws formats::Error if the bytes do not fit the schema.
HeldStatePtr hold_state(Frame frame, const detail::SchemaPtr& schema, std::optional<Bytes> bytes,
                        ByteView unmapped = {});

/// One column of the state diff: a track, a pass, or a track at the frame before.
struct Side {
    QString title;
    std::size_t track = 0;
    /// Absent if the track has nothing for the frame.
    std::optional<detail::FrameHead> head;
    HeldStatePtr state;
    /// False for a state that was still a guess, which may differ without being wrong.
    bool compared = false;
    /// Whether it counts towards a majority.
    bool votes = false;
};

/// The states that are side by side at one frame, and where they differ.
class FrameStates {
public:
    FrameStates(std::vector<Side> sides, detail::DiffOptions rules);

    const std::vector<Side>& sides() const { return sides_; }
    const detail::DiffOptions& rules() const { return rules_; }
    /// One for each side; absent where it has no state.
    std::vector<detail::Value> roots() const;
    /// How many sides have a state that takes part in the diff.
    std::size_t compared_count() const { return compared_.size(); }
    const detail::StateDiff& diff() const { return diff_; }

    /// diff() stops early, so that a step is quick. This goes on, and needs two sides to compare.
    detail::StateDiff whole_diff(std::size_t limit) const;
    /// Whether anything at or below `path` differs. `values` begins with one for each side.
    bool differs(const std::string& path, std::span<const detail::Value> values) const;
    /// The difference at exactly this path, or null.
    const FieldDiff* difference_at(const std::string& path) const;
    /// A side's entry in a difference's values.
    std::optional<std::string> value_in(const FieldDiff& difference, std::size_t side) const;

private:
    bool bytes_differ(std::span<const detail::Value> values) const;
    std::vector<detail::Value> compared_of(std::span<const detail::Value> values) const;

    std::vector<Side> sides_;
    detail::DiffOptions rules_;
    std::vector<std::size_t> compared_;
    /// Whether values differ exactly when their bytes do, which is far quicker to find out.
    bool bytes_decide_ = false;
    detail::StateDiff diff_;
    std::set<std::string, std::less<>> differing_paths_;
};

/// The paths of the containers that hold `path`, outermost first.
std::vector<std::string> parents_of(const std::string& path);

/// Whether `path` is `parent` or lies below it.
bool is_within(std::string_view path, std::string_view parent);

bool is_container(const detail::Value& value);

}  // namespace forkpoint::gui
