#include <algorithm>

#include "inspector/compare/steps.hpp"

namespace forkpoint::analysis {
namespace {

/// Looking up a path can mean walking the whole state. These bound how often that is done.
constexpr std::size_t lookup_bytes = std::size_t{64} << 20;
constexpr std::size_t fewest_lookups = 8;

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

/// Whether the field is a run of bytes, or a whole value that is no more than bytes.
bool is_raw(std::span<const detail::Value> states, const FieldDiff& field) {
    const std::string_view path = field.path;
    return std::ranges::any_of(states, [&](const detail::Value& state) {
        const auto is_bytes = [&](std::string_view at) {
            return detail::find_path(state, at).shape() == detail::Shape::bytes;
        };
        return state && (is_bytes(path) || (path.ends_with(']') && is_bytes(path.substr(0, path.rfind('[')))));
    });
}

}  // namespace

void list_fields(Comparison& comparison, Frame frame, std::span<const detail::Value> states,
                 const detail::Value& agreed, const detail::DiffOptions& options) {
    detail::StateDiff diff = diff_known(states, options);
    comparison.fields_frame = frame;
    comparison.fields_truncated = diff.truncated;
    comparison.fields_known.clear();
    for (const detail::Value& state : states) comparison.fields_known.push_back(static_cast<bool>(state));
    if (!diff.schema_only.empty()) comparison.schema_only = std::move(diff.schema_only);
    std::size_t largest = 0;
    for (const detail::Value& state : states) largest = std::max(largest, state.bytes().size());
    // An earlier frame's line of the same name may be about something else.
    const std::size_t lookups = diff.lines.empty() ? std::max(fewest_lookups, lookup_bytes / (largest + 1)) : 0;
    const auto looked_up = std::span(diff.fields).first(std::min(lookups, diff.fields.size()));
    comparison.fields_are_raw = !looked_up.empty() && std::ranges::all_of(looked_up, [&](const FieldDiff& field) {
        return is_raw(states, field);
    });
    comparison.fields.clear();
    for (FieldDiff& field : diff.fields) {
        auto last_agreed = agreed && comparison.fields.size() < lookups ? agreed_text(agreed, field) : std::nullopt;
        comparison.fields.push_back({std::move(field), std::move(last_agreed)});
    }
    for (detail::LineDiff& line : diff.lines) {
        auto& field = comparison.fields[line.field];
        field.line = {std::move(line)};
    }
}

}  // namespace forkpoint::analysis
