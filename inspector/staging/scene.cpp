#include "inspector/staging/scene.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/folders.hpp"
#include "formats/recording/writer.hpp"
#include "inspector/diagnosis/knobs.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::string_view staged_prefix = "staged-";

Role role_in(const GameRun& run, const Tracks& tracks) {
    const Track& track = tracks[run.track];
    const Variation& given = run.variation;
    Role role{track.name(), run.command, given.seat.value_or(track.info().local_players), track.info().setup.options};
    if (const auto lender = std::ranges::find(tracks, given.options_of, &Track::name); lender != tracks.end())
        role.options = lender->info().setup.options;
    for (const formats::VariationMember& member : formats::variation_members()) {
        if (member.from_outside && member.is_set(given)) member.set(role.variation, member.text(given));
    }
    role.variation.shuffle = given.shuffle;
    role.variation.pause_at = given.pause_at;
    role.variation.pause_ms = given.pause_ms;
    return role;
}

std::optional<Frame> frame_of_joining(const Track& track) {
    for (const FrameRange extent : track.extents()) {
        for (const detail::FrameHead& head : track.heads(extent)) {
            if (head.adoption != detail::Adoption::none) return head.frame;
        }
    }
    return {};
}

/// The peer that really sat there or ran that build, so that `--game B=...` still fits. Or else the same one again.
std::string name_for_the_bad(const Scene& scene, const Tracks& tracks) {
    const auto stands_for_it = [&](const Track& track) {
        const bool by_seat = scene.bad.seat != scene.good.seat && track.info().local_players == scene.bad.seat;
        const bool by_build = scene.bad.command != scene.good.command &&
                              track.info().setup.build_id != scene.playbook.info.setup.build_id;
        return is_played(track) && track.name() != scene.good.name && (by_seat || by_build);
    };
    const auto peer = std::ranges::find_if(tracks, stands_for_it);
    return peer != tracks.end() ? peer->name() : scene.good.name + " (varied)";
}

void write_peer(formats::Writer& writer, const Track& result, const Role& role, const Playbook& playbook,
                const std::string& match_id) {
    detail::TrackInfo info = result.info();
    info.id = detail::new_track_id();
    info.origin = detail::Origin::own;
    info.setup.peer = role.name;
    info.setup.match_id = match_id;
    info.prediction_window = playbook.info.prediction_window;
    const formats::Writer::TrackHandle peer = writer.add_track(info);
    for (const FrameRange extent : result.extents()) {
        for (Frame frame = extent.first; frame <= extent.last; ++frame) {
            std::optional<detail::FrameRecord> record = result.read(frame);
            if (!record) continue;
            for (detail::Step& step : record->steps) formats::make_sites_shareable(step);
            writer.append(peer, std::move(*record));
        }
    }
    // A replay states only the mode that it began in.
    const auto mode = std::ranges::find(formats::float_modes, role.variation.float_mode);
    if (mode != formats::float_modes.end() && role.variation.vary_from) {
        writer.add_note(peer, {.frame = *role.variation.vary_from,
                               .kind = "float-mode",
                               .text = recorded_name_of(mode - formats::float_modes.begin())});
    }
}

}  // namespace

Role plain_role(const Track& track, const Games& games) {
    return {track.name(), games.command_for(track), track.info().local_players, track.info().setup.options};
}

Scene scene_of(const Proof& proof, const Tracks& tracks) {
    const GameRun& bad = proof.bad.value();
    const Track& track = tracks[bad.track];
    const bool both_are_cold = proof.good.variation.mode == ReplayMode::cold;
    const Frame from = bad.variation.from.value_or(both_are_cold ? frame_of_joining(track).value_or(0) : 0);
    Scene scene{playbook_of(tracks, bad.track, from), role_in(proof.good, tracks), role_in(bad, tracks)};
    const ReplayMode mode = bad.variation.mode;
    if (mode == ReplayMode::as_played)
        scene.bad.detours = detours_of(track, {scene.playbook.first, scene.playbook.last()});
    scene.bad.guesses = mode == ReplayMode::guessed;
    if (mode == ReplayMode::cold && !both_are_cold) scene.bad.joins_at = frame_of_joining(track);
    if (mode == ReplayMode::as_played || scene.bad.guesses || scene.bad.joins_at) {
        scene.good.name += " (straight)";
    } else {
        scene.bad.name = name_for_the_bad(scene, tracks);
    }
    return scene;
}

Tracks perform(const Scene& scene, Stage& stage, FrameRange detail) {
    const auto cast = [&](const Playbook& playbook, const Role& role) {
        GameRun run = stage.cast(playbook, role);
        if (run.detail) run.detail = stage.hashes_may_mislead() ? std::nullopt : std::optional(detail);
        return run;
    };
    GameRun good = cast(scene.playbook, scene.good);
    const std::optional<Frame> joining = scene.bad.joins_at;
    if (!joining) {
        const GameRun bad = cast(scene.playbook, scene.bad);
        stage.expect(good);
        stage.expect(bad);
        return {stage.result_of(good), stage.result_of(bad)};
    }
    if (good.detail) good.states_at = {*joining};
    Track veteran = stage.result_of(good);
    std::optional<StoredState> state = stored_state(veteran, *joining);
    if (!state) throw formats::Error(Code::not_found, fmt::format("there is no state {} to join at", *joining));
    return {std::move(veteran),
            stage.result_of(cast(scene.playbook.joined_at(*joining, std::move(*state)), scene.bad))};
}

void write_match(const Scene& scene, const Tracks& results, const std::filesystem::path& file) {
    // An id of its own keeps it apart from the match that it was made from, in a folder that holds both.
    const std::string match_id = fmt::format("{}{:016x}", staged_prefix, detail::new_track_id());
    formats::Writer writer(file);
    write_peer(writer, results.at(0), scene.good, scene.playbook, match_id);
    write_peer(writer, results.at(1), scene.bad, scene.playbook, match_id);
    writer.finish();
}

bool is_staged(std::string_view match_id) {
    return match_id.starts_with(staged_prefix);
}

Games games_of(const Scene& scene, const Games& given) {
    Games games{scene.good.command, {}, given.time_limit * (1 + scene.bad.deepest_rollback), given.side_by_side};
    if (scene.bad.command != scene.good.command) games.by_track[scene.bad.name] = scene.bad.command;
    return games;
}

}  // namespace forkpoint::analysis
