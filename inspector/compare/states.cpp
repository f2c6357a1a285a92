#include "inspector/compare/states.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <fstream>

#include "core/state/outline.hpp"
#include "core/state/sameness.hpp"
#include "formats/base/hex_word.hpp"
#include "formats/base/traits.hpp"
#include "formats/import/imported.hpp"
#include "formats/job/logging_game.hpp"
#include "formats/json/layout_text.hpp"
#include "formats/text/text_track.hpp"

namespace forkpoint::analysis {

bool share_schema(const Track& a, const Track& b) {
    const detail::SchemaPtr& first = a.info().state_schema;
    const detail::SchemaPtr& second = b.info().state_schema;
    return first && second ? first->id() == second->id() : !first && !second;
}

bool share_build(const Track& a, const Track& b) {
    const auto& others = b.info().environment;
    return a.info().setup.build_id == b.info().setup.build_id &&
           std::ranges::none_of(a.info().environment, [&](const auto& entry) {
               const auto other = others.find(entry.first);
               return entry.first.starts_with("build_id.") && other != others.end() && other->second != entry.second;
           });
}

bool is_repeat(const Track& a, const Track& b) {
    const detail::Origin origin = a.info().origin;
    if (origin != b.info().origin || (origin != detail::Origin::own && origin != detail::Origin::imported))
        return false;
    if (a.info().id == b.info().id) return true;
    // A log gets a new id each time it is read.
    std::error_code ignored;
    if (origin != detail::Origin::imported || a.source() == a.recording()) return false;
    if (std::filesystem::equivalent(a.source(), b.source(), ignored)) return true;
    // A log without a header is named after its file.
    const std::string& peer = a.info().setup.peer;
    const bool says_whose =
        !a.info().local_players.empty() || (peer == b.info().setup.peer && a.source().stem() != b.source().stem());
    return says_whose && are_equal_logs(a, b);
}

bool are_equal_logs(const Track& a, const Track& b) {
    const auto was_read = [](const Track& track) {
        return track.info().origin == detail::Origin::imported && track.source() != track.recording();
    };
    if (!was_read(a) || !was_read(b)) return false;
    std::ifstream first(a.source(), std::ios::binary);
    std::ifstream second(b.source(), std::ios::binary);
    using Reader = std::istreambuf_iterator<char>;
    return first && second && std::equal(Reader(first), Reader(), Reader(second), Reader());
}

bool equal_data(const detail::SchemaPtr& schema_a, ByteView a, const detail::SchemaPtr& schema_b, ByteView b) {
    const bool same_bytes = std::equal(a.begin(), a.end(), b.begin(), b.end());
    if (!schema_a || !schema_b || (same_bytes && schema_a->id() == schema_b->id())) return same_bytes;
    const auto first = detail::Value::open(*schema_a, a);
    const auto second = detail::Value::open(*schema_b, b);
    if (!first || !second) return same_bytes;
    const detail::Value sides[] = {*first, *second};
    return detail::diff_states(sides, {.limit = 1}).fields.empty();
}

std::uint64_t data_fingerprint(const detail::SchemaPtr& schema, ByteView data) {
    if (!schema) return detail::hash_bytes(data);
    const auto value = detail::Value::open(*schema, data);
    return value ? detail::fingerprint(*value, {}, {}, {}) : detail::hash_bytes(data);
}

bool is_log(const Track& track) {
    return track.info().origin == detail::Origin::imported && track.info().setup.build_id.empty();
}

bool is_text(const Track& track) {
    return detail::is_of_lines(track.info().state_schema);
}

bool has_frames_by_line(const Track& track) {
    return is_text(track) &&
           formats::environment_entry(track.info(), formats::text::frames_key) == formats::text::frames_by_line;
}

std::optional<detail::FrameRecord> read_state(const Track& track, Frame frame) {
    std::optional<detail::FrameRecord> record = track.read(frame, state_only);
    const std::optional<FrameRange>& frames = track.summary().frames;
    if ((record && record->head.hash) || !frames || !frames->contains(frame) || !has_frames_by_line(track))
        return record;
    if (std::ranges::any_of(track.gaps(), [&](const formats::Gap& gap) { return gap.frames.contains(frame); }))
        return record;
    Bytes state = formats::text::state_of_lines({});
    return detail::FrameRecord{{.frame = frame, .final = true, .hash = detail::hash_bytes(state)}, std::move(state)};
}

std::map<std::string, std::string> shown_environment(const detail::TrackInfo& track) {
    std::map<std::string, std::string> shown = track.environment;
    for (const char* key :
         {formats::all_events_key, formats::match_in_log_key, formats::layout_key, formats::logging_game_key,
          formats::frame_path_key, formats::state_path_key, formats::line_prefix_key})
        shown.erase(key);
    for (const char* key : formats::text::own_keys) shown.erase(key);
    std::erase_if(shown, [](const auto& entry) { return entry.first.starts_with(formats::text::try_key); });
    // One row stands for the results of all the C library's functions.
    std::string functions;
    std::erase_if(shown, [&](const auto& entry) {
        if (!entry.first.starts_with(formats::trait::math_prefix)) return false;
        functions += entry.first + entry.second;
        return true;
    });
    if (!functions.empty())
        shown["math_functions"] = formats::hex_word(detail::hash_bytes(detail::bytes_of(functions))).substr(0, 8);
    return shown;
}

bool can_replay(const Tracks& tracks) {
    return std::ranges::any_of(tracks, [](const Track& track) {
        const std::optional<FrameRange>& frames = track.summary().frames;
        return track.info().origin != detail::Origin::imported ||
               (formats::is_of_a_logging_game(track.info()) && frames && frames->first <= 1 &&
                !track.input_changes({frames->first, frames->first}).empty());
    });
}

std::vector<detail::Value> states_of(const Track& track, const detail::Conflict& conflict) {
    const detail::SchemaPtr& schema = track.info().state_schema;
    if (!schema) return {};
    const auto first = detail::Value::open(*schema, conflict.first_state);
    const auto second = detail::Value::open(*schema, conflict.second_state);
    return first && second ? std::vector{*first, *second} : std::vector<detail::Value>();
}

FinalStates::FinalStates(const Tracks& tracks, Frame frame, std::span<const Frame> guessed_until)
    : tracks_(tracks), frame_(frame), guessed_until_(guessed_until), entries_(tracks.size()) {}

const FinalStates::Entry& FinalStates::entry(std::size_t track) {
    Entry& entry = entries_[track];
    if (entry.read) return entry;
    entry.read = true;
    entry.record = read_state(tracks_[track], frame_);
    const bool guess_counts = track < guessed_until_.size() && frame_ <= guessed_until_[track];
    if (entry.record && !entry.record->head.final && !guess_counts) entry.record.reset();
    const detail::SchemaPtr& schema = tracks_[track].info().state_schema;
    if (entry.record && entry.record->state && schema) {
        // A state that does not fit its schema is damage, and counts as missing.
        if (const auto value = detail::Value::open(*schema, *entry.record->state)) entry.value = *value;
    }
    return entry;
}

const detail::FrameHead* FinalStates::head(std::size_t track) {
    const Entry& own = entry(track);
    return own.record ? &own.record->head : nullptr;
}

detail::Value FinalStates::state(std::size_t track) {
    const Entry& own = entry(track);
    if (own.value || !own.record || !own.record->head.hash) return own.value;
    for (std::size_t other = 0; other < tracks_.size(); ++other) {
        if (!share_schema(tracks_[track], tracks_[other])) continue;
        const Entry& lender = entry(other);
        if (lender.value && lender.record->head.hash == own.record->head.hash) return lender.value;
    }
    return {};
}

ByteView FinalStates::unmapped(std::size_t track) {
    const Entry& own = entry(track);
    return own.record ? own.record->unmapped : ByteView();
}

detail::StateDiff diff_known(std::span<const detail::Value> sides, const detail::DiffOptions& options) {
    std::vector<detail::Value> known;
    std::copy_if(sides.begin(), sides.end(), std::back_inserter(known),
                 [](const detail::Value& side) { return static_cast<bool>(side); });
    detail::StateDiff diff = detail::diff_states(known, options);
    for (std::vector<FieldDiff>* fields : {&diff.fields, &diff.schema_only}) {
        for (FieldDiff& field : *fields) {
            for (std::ptrdiff_t side = 0; side < std::ssize(sides); ++side) {
                if (!sides[side]) field.values.emplace(field.values.begin() + side);
            }
        }
    }
    for (detail::LineDiff& line : diff.lines) {
        for (std::ptrdiff_t side = 0; side < std::ssize(sides); ++side) {
            if (!sides[side]) line.sides.emplace(line.sides.begin() + side);
        }
    }
    return diff;
}

}  // namespace forkpoint::analysis
