#include "inspector/model/wording.hpp"

#include <fmt/format.h>

#include "formats/base/folders.hpp"
#include "formats/base/names.hpp"
#include "inspector/model/comparison.hpp"

namespace forkpoint::analysis {

std::string describe(const detail::Site& site) {
    return fmt::format("{}:{}", site.file, site.line);
}

std::string describe(const Location& location) {
    if (location.file.empty()) {
        const std::string module = location.module.empty() ? "" : formats::shareable_source(location.module) + '+';
        return fmt::format("{}{:#x}", module, location.offset);
    }
    return describe(detail::Site{formats::shareable_source(location.file), location.line});
}

std::string describe_with_function(const Location& location) {
    constexpr std::size_t longest_function = 80;
    return describe(location) +
           (location.function.empty() ? "" : " in " + abridged(location.function, longest_function));
}

std::string describe(const detail::SitePtr& site) {
    return site ? describe(*site) : std::string();
}

std::string describe(FrameRange range) {
    return range.first == range.last ? std::to_string(range.first) : fmt::format("{}-{}", range.first, range.last);
}

std::string describe(std::span<const FrameRange> ranges, std::size_t most) {
    std::vector<std::string> items;
    for (const FrameRange& range : ranges.first(std::min(most, ranges.size()))) items.push_back(describe(range));
    if (ranges.size() > most) items.push_back(fmt::format("{} more", ranges.size() - most));
    return listed(items);
}

std::string describe_frames(std::span<const FrameRange> ranges) {
    return (ranges.size() == 1 && ranges[0].first == ranges[0].last ? "frame " : "frames ") + describe(ranges);
}

std::string describe_player(Player player) {
    return player == detail::shared_input ? "shared" : fmt::format("player {}", player);
}

std::string describe(const detail::TrackInfo& track, const detail::PlayerInput& input) {
    return detail::describe(input.player == detail::shared_input ? nullptr : track.input_schema, input.data);
}

std::string describe(const detail::TrackInfo& track, const detail::Inputs& inputs) {
    std::string text;
    for (const detail::PlayerInput& input : inputs) {
        text +=
            fmt::format("{}{}: {}", text.empty() ? "" : "; ", describe_player(input.player), describe(track, input));
    }
    return text;
}

std::string describe_trigger(const formats::Rollback& rollback) {
    const std::string player = describe_player(rollback.player);
    switch (rollback.cause) {
        case detail::LoadCause::query:
            if (!rollback.site) return fmt::format("the guess for {} was wrong", player);
            return fmt::format("the query at {} changed its answer for {}", describe(rollback.site), player);
        case detail::LoadCause::roster: return fmt::format("{} joined or left", player);
        case detail::LoadCause::adoption: return "another peer's state was adopted";
        case detail::LoadCause::sync_test: return "the sync test asked for it";
        case detail::LoadCause::unknown: break;
    }
    return "the game loaded a state";
}

std::string describe(const formats::Rollback& rollback) {
    return fmt::format("rolled back {}, from {} to {}{}", counted(rollback.from - rollback.to, "frame"), rollback.from,
                       rollback.to,
                       rollback.cause == detail::LoadCause::unknown ? "" : ": " + describe_trigger(rollback));
}

std::string describe(const formats::Gap& gap) {
    const std::string frames = describe_frames(std::span(&gap.frames, 1));
    const std::string reason = gap.reason.empty() ? "" : fmt::format(" ({})", gap.reason);
    if (gap.states_only) return fmt::format("the states or in-tick records of {} are missing{}", frames, reason);
    return fmt::format("{} {} missing{}", frames, gap.frames.first == gap.frames.last ? "is" : "are", reason);
}

std::string_view name_of(formats::Fate fate) {
    return formats::word_for(formats::fate_words, fate);
}

std::string_view name_of(detail::RecordKind kind) {
    return formats::word_for(formats::record_kind_words, kind);
}

std::string_view name_of(detail::Origin origin) {
    return formats::word_for(formats::origin_words, origin);
}

std::string_view name_of(detail::LoadCause cause) {
    return formats::word_for(formats::load_cause_words, cause);
}

std::string_view name_of(Change change) {
    constexpr std::string_view names[] = {"value", "presence", "order", "type"};
    return names[static_cast<std::size_t>(change)];
}

std::string_view name_of(Symptom symptom) {
    constexpr std::string_view names[] = {"none", "random-draw", "order", "presence", "float-rounding", "value"};
    return names[static_cast<std::size_t>(symptom)];
}

std::string abridged(std::string_view text, std::size_t most) {
    if (text.size() <= most) return std::string(text);
    while (most > 0 && (text[most] & 0xC0) == 0x80) --most;
    return std::string(text.substr(0, most)) + "...";
}

std::string capitalised(std::string_view text) {
    std::string result(text);
    if (!result.empty() && result[0] >= 'a' && result[0] <= 'z') result[0] = static_cast<char>(result[0] - 'a' + 'A');
    return result;
}

std::string listed(std::span<const std::string> items) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (i > 0) text += i + 1 == items.size() ? " and " : ", ";
        text += items[i];
    }
    return text;
}

std::string counted(std::int64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace forkpoint::analysis
