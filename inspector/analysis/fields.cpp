#include <algorithm>
#include <set>

#include "inspector/analysis/findings.hpp"

namespace forkpoint::analysis {
namespace {

/// Looking up a path can mean walking the whole state. These bound how often that is done.
constexpr std::size_t lookup_bytes = std::size_t{64} << 20;
constexpr std::size_t fewest_lookups = 8;

// Fallout spreads until everything differs, and by then it says nothing more.
constexpr std::size_t fallout_entries = 100;
constexpr std::size_t fallout_entries_alike = 3;
constexpr std::size_t fallout_differences = 20000;
constexpr std::size_t fallout_bytes = std::size_t{256} << 20;

std::optional<std::string> agreed_text(const detail::Value& agreed, const FieldDiff& field) {
    if (field.change == Change::order) return std::nullopt;
    const detail::Value value = detail::find_path(agreed, field.path);
    if (!value) return std::nullopt;
    if (field.path.ends_with(']') && value.width() == 1) {
        // A run of raw bytes is named by its first offset. Its length shows in its hex digits.
        const detail::Value parent = detail::find_path(agreed, field.path.substr(0, field.path.rfind('[')));
        const auto shown =
            std::find_if(field.values.begin(), field.values.end(), [](const auto& text) { return text.has_value(); });
        if (parent.shape() == detail::Shape::bytes && shown != field.values.end()) {
            const ByteView rest = parent.content().subspan(value.bytes().data() - parent.content().data());
            return "0x" + detail::hex_text(rest.first(std::min(rest.size(), (*shown)->size() / 2 - 1)));
        }
    }
    return value.text();
}

/// Collects paths when they are first seen, but only a few of the elements of one list.
class FalloutList {
public:
    bool admit(const std::string& path) {
        std::size_t& alike = alike_[detail::general_path(path)];
        if (alike >= fallout_entries_alike || !seen_.insert(path).second) return false;
        ++alike;
        return true;
    }

private:
    std::set<std::string> seen_;
    std::map<std::string, std::size_t> alike_;
};

}  // namespace

void list_fields(Comparison& comparison, Frame frame, std::span<const detail::Value> states,
                 const detail::Value& agreed, const detail::DiffOptions& options) {
    detail::StateDiff diff = diff_known(states, options);
    comparison.fields_frame = frame;
    comparison.fields_truncated = diff.truncated;
    comparison.fields_known.clear();
    for (const detail::Value& state : states) comparison.fields_known.push_back(static_cast<bool>(state));
    if (!diff.schema_only.empty()) comparison.schema_only = std::move(diff.schema_only);
    const std::size_t lookups = std::max(fewest_lookups, lookup_bytes / (agreed.bytes().size() + 1));
    comparison.fields.clear();
    for (FieldDiff& field : diff.fields) {
        auto last_agreed = agreed && comparison.fields.size() < lookups ? agreed_text(agreed, field) : std::nullopt;
        comparison.fields.push_back({std::move(field), std::move(last_agreed)});
    }
}

void follow_fallout(Comparison& comparison, const Tracks& tracks, std::span<const TrackPair> pairs,
                    const CompareOptions& options) {
    if (comparison.fields.empty()) return;
    FalloutList list;
    for (const FieldFinding& field : comparison.fields) list.admit(field.diff.path);
    std::set<std::size_t> sides;
    for (const TrackPair pair : pairs) sides.insert({pair.a, pair.b});

    const Frame start = *comparison.fields_frame;
    std::size_t differences = 0;
    std::size_t bytes = 0;
    for (const FrameRange range : comparison.diverged_ranges) {
        for (Frame frame = std::max(range.first, start + 1); frame <= range.last; ++frame) {
            if (frame - start > options.fallout_frames || differences > fallout_differences || bytes > fallout_bytes)
                return;
            formats::report_progress(options.progress, "Following the fallout",
                                     static_cast<double>(frame - start) / static_cast<double>(options.fallout_frames));
            FinalStates states(tracks, frame);
            std::vector<detail::Value> values;
            for (const std::size_t side : sides) {
                if (states.head(side) && states.head(side)->adoption != detail::Adoption::none) return;
                if (states.state(side)) values.push_back(states.state(side));
            }
            if (values.size() < 2) continue;
            bytes += values[0].bytes().size();
            comparison.fallout_until = frame;
            for (FieldDiff& field : detail::diff_states(values, options.diff).fields) {
                ++differences;
                if (!list.admit(field.path)) continue;
                comparison.fallout.push_back({frame, std::move(field.path)});
                if (comparison.fallout.size() == fallout_entries) return;
            }
        }
    }
}

}  // namespace forkpoint::analysis
