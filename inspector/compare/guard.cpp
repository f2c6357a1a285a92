#include "inspector/compare/guard.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/state/path_list.hpp"
#include "formats/base/hex_word.hpp"
#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

constexpr Frame ticks_of_precedent = 3600;

std::set<std::string> kinds_of_field_written(const detail::Step& step) {
    std::set<std::string> kinds;
    for (const std::string& path : detail::split_paths(step.outside_write, detail::most_written_paths)) {
        kinds.insert(detail::general_path(path));
    }
    return kinds;
}

}  // namespace

Watch watch_from(const Track& track, Frame tick) {
    if (track.info().guard) return Watch::whole;
    Watch watch = Watch::none;
    for (const detail::Note& note : track.notes()) {
        // A note that was lost may have been of a write.
        if (note.kind == detail::guard_lapse_note || note.kind == "damage") return Watch::none;
        if (note.frame > tick) continue;
        if (note.kind == detail::guard_note) watch = Watch::whole;
        if (note.kind == detail::guard_from_save_note) watch = Watch::from_save;
    }
    return watch;
}

std::optional<std::uint64_t> hash_before_write(const Track& track, Frame frame) {
    const std::vector<detail::FrameHead> heads = track.heads({frame, frame});
    if (heads.empty() || !heads.front().hash) return {};
    // A note that names another state is of one that a rollback has replaced.
    const std::string shown = formats::hex_word(*heads.front().hash) + " was ";
    std::optional<std::uint64_t> before;
    for (const detail::Note& note : track.notes()) {
        if (note.frame != frame || note.kind != detail::written_note || !note.text.starts_with(shown)) continue;
        std::uint64_t hash = 0;
        const char* end = note.text.data() + note.text.size();
        if (std::from_chars(note.text.data() + shown.size(), end, hash, 16).ec == std::errc()) before = hash;
    }
    return before;
}

bool saw_write(const Track& track, Frame agreed, Frame frame) {
    for (const detail::Note& note : track.notes()) {
        if (note.kind != detail::written_note || note.frame <= agreed || note.frame > frame) continue;
        if (hash_before_write(track, note.frame)) return true;
    }
    return std::ranges::any_of(track.heads({agreed, frame - 1}), [&](const detail::FrameHead& head) {
        const auto record = track.read(head.frame, steps_only);
        return record && record->last_pass() && !record->last_pass()->outside_write.empty();
    });
}

bool write_stands_out(const Track& track, Frame tick, const detail::Step& pass, Precedent precedent) {
    if (track.info().guard || track.info().origin == detail::Origin::imported) return true;
    std::set<std::string> kinds = kinds_of_field_written(pass);
    for (Frame earlier = std::max<Frame>(tick - ticks_of_precedent, 0); earlier < tick && !kinds.empty(); ++earlier) {
        const auto record = track.read(earlier, steps_only);
        if (!record) continue;
        for (const detail::Step& step : record->steps) {
            if (precedent == Precedent::final_passes && &step != record->last_pass()) continue;
            for (const std::string& kind : kinds_of_field_written(step)) kinds.erase(kind);
        }
    }
    return !kinds.empty();
}

}  // namespace forkpoint::analysis
