#include "inspector/staging/script.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "formats/recording/writer.hpp"
#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

using detail::FrameRecord;
using detail::Step;
using detail::StepKind;

/// The tick as a peer would guess it that knows the others' inputs only up to an earlier one.
Turn guessed_turn(const Playbook& playbook, const Role& role, Frame tick, Frame last_known) {
    Turn turn = playbook.turn(tick);
    const auto is_local = [&](const detail::PlayerInput& input) {
        return input.player == detail::shared_input || std::ranges::count(role.seat, input.player) != 0;
    };
    // The recording of a sync test or of a local match has nobody to guess, and would then try no wrong input.
    const bool all_are_local = std::ranges::all_of(turn.inputs, is_local);
    const detail::Inputs& known = playbook.turn(std::max(last_known, playbook.first)).inputs;
    for (detail::PlayerInput& input : turn.inputs) {
        if (input.player == detail::shared_input || (is_local(input) && !all_are_local)) continue;
        const auto old = std::ranges::find(known, input.player, &detail::PlayerInput::player);
        if (old != known.end()) input.data = old->data;
    }
    return turn;
}

/// The depth varies, since a fault with a period can cancel out under rollbacks that are all alike.
Detour detour_at(const Playbook& playbook, const Role& role, Frame frame) {
    const std::uint64_t dice = detail::hash_bytes(std::as_bytes(std::span(&frame, 1)));
    const Frame depth = 1 + static_cast<Frame>(dice % static_cast<std::uint64_t>(role.deepest_rollback));
    Detour detour{frame};
    for (Frame tick = frame; tick < std::min(frame + depth, playbook.last()); ++tick)
        detour.turns.push_back(guessed_turn(playbook, role, tick, frame - 1));
    return detour;
}

/// Passes that were thrown away may have run ahead of the playbook's end.
Frame last_of_schedule(const Track& track, const Playbook& playbook) {
    return std::min(track.summary().last_recorded, playbook.last() + track.summary().longest_rollback);
}

class ScriptWriter {
public:
    ScriptWriter(const Playbook& playbook, const detail::TrackInfo& info, const std::filesystem::path& file)
        : playbook_(playbook), writer_(file), track_(writer_.add_track(info)) {}

    /// Each final pass gets the confirmed inputs, since another build may ask other queries than the one that guessed.
    void copy_schedule(const Track& track) {
        const Frame last = last_of_schedule(track, playbook_);
        for (Frame frame = 0; frame <= last; ++frame) {
            std::vector<Step> steps = track.read(frame, steps_only).value_or(FrameRecord{}).steps;
            for (Step& step : steps) step.outside_write.clear();
            const auto final_pass = std::ranges::find(steps.rbegin(), steps.rend(), StepKind::pass, &Step::kind);
            if (final_pass != steps.rend() && frame < playbook_.last())
                final_pass->inputs = playbook_.turn(frame).inputs;
            open_[frame] = std::move(steps);
            write(frame);
        }
    }

    /// With a save after every tick, as most netcode has it. A role that never rolls back never saves.
    void invent_schedule(const Role& role) {
        Frame deepest = role.deepest_rollback;
        for (const Detour& detour : role.detours)
            deepest = std::max(deepest, std::max<Frame>(std::ssize(detour.turns), 1));
        slots_ = deepest == 0 ? 0 : deepest + 1;
        auto next = role.detours.begin();
        save(playbook_.first);
        for (Frame frame = playbook_.first; frame < playbook_.last(); ++frame) {
            if (role.deepest_rollback > 0) take(detour_at(playbook_, role, frame));
            for (; next != role.detours.end() && next->frame <= frame; ++next) {
                if (next->frame == frame) take(*next);
            }
            pass(frame, role.guesses ? guessed_turn(playbook_, role, frame, frame - 1) : playbook_.turn(frame));
            write(frame);
        }
        while (!open_.empty()) write(open_.begin()->first);
    }

    void finish() {
        if (written_ < playbook_.last()) write(playbook_.last());
        writer_.finish();
    }

private:
    void add(Frame frame, Step step) {
        step.order = order_++;
        open_[frame].push_back(std::move(step));
    }
    std::uint32_t slot_of(Frame frame) const { return static_cast<std::uint32_t>(frame % slots_); }
    void save(Frame frame) {
        if (slots_ != 0) add(frame, {.kind = StepKind::save, .slot = slot_of(frame)});
    }
    void pass(Frame tick, Turn turn) {
        add(tick, {.kind = StepKind::pass, .inputs = std::move(turn.inputs), .context = std::move(turn.context)});
        save(tick + 1);
    }
    void take(const Detour& detour) {
        Frame tick = detour.frame;
        for (const Turn& turn : detour.turns) pass(tick++, turn);
        add(detour.frame, {.kind = StepKind::load, .slot = slot_of(detour.frame), .from = tick});
    }

    void write(Frame frame) {
        FrameRecord record{.head = {.frame = frame, .final = frame <= playbook_.last()}};
        if (auto steps = open_.extract(frame)) record.steps = std::move(steps.mapped());
        if (frame < playbook_.last()) record.inputs = playbook_.turn(frame).inputs;
        if (frame == playbook_.first && playbook_.start) {
            record.head.adoption = detail::Adoption::join;
            record.head.hash = detail::hash_bytes(playbook_.start->state);
            record.state = playbook_.start->state;
            record.unmapped = playbook_.start->unmapped;
        }
        writer_.append(track_, std::move(record));
        written_ = frame;
    }

    const Playbook& playbook_;
    formats::Writer writer_;
    formats::Writer::TrackHandle track_;
    /// The steps of the frames that are not written yet.
    std::map<Frame, std::vector<Step>> open_;
    Frame written_ = -1;
    Frame slots_ = 0;
    std::uint64_t order_ = 0;
};

}  // namespace

bool has_whole_schedule(const Track& track, const Playbook& playbook) {
    if (track.info().origin != detail::Origin::own || playbook.start) return false;
    if (std::ranges::any_of(track.gaps(), [](const formats::Gap& gap) { return !gap.states_only; })) return false;
    std::optional<std::uint64_t> final_order;
    std::vector<std::uint64_t> orders;
    for (Frame tick = 0; tick <= last_of_schedule(track, playbook); ++tick) {
        const FrameRecord record = track.read(tick, steps_only).value_or(FrameRecord{});
        for (const Step& step : record.steps) orders.push_back(step.order);
        if (tick >= playbook.last()) continue;
        // A recording that ends in the middle of a rollback has last passes that the rollback overtook.
        const Step* pass = record.last_pass();
        if (!pass || pass->order < final_order || record.head.adoption != detail::Adoption::none) return false;
        final_order = pass->order;
    }
    const auto is_needed = [&](std::uint64_t order) { return order <= final_order; };
    return final_order && std::cmp_equal(std::ranges::count_if(orders, is_needed), *final_order + 1);
}

std::vector<Detour> detours_of(const Role& role, const Playbook& playbook) {
    if (role.schedule) return detours_of(*role.schedule, {playbook.first, playbook.last()});
    std::vector<Detour> detours = role.detours;
    for (Frame frame = playbook.first; role.deepest_rollback > 0 && frame < playbook.last(); ++frame)
        detours.push_back(detour_at(playbook, role, frame));
    return detours;
}

formats::ReplayMode write_script(const Playbook& playbook, const Role& role, detail::Origin origin,
                                 const std::filesystem::path& file) {
    detail::TrackInfo info = playbook.info;
    info.id = detail::new_track_id();
    info.origin = origin;
    info.setup.peer = role.name;
    info.setup.options = role.options;
    info.local_players = role.seat;
    info.light = true;
    if (playbook.start) {
        info.state_schema = playbook.start->schema;
        info.loadable = true;
    }
    ScriptWriter writer(playbook, info, file);
    role.schedule ? writer.copy_schedule(*role.schedule) : writer.invent_schedule(role);
    writer.finish();
    if (role.schedule || !role.detours.empty() || role.deepest_rollback > 0) return formats::ReplayMode::as_played;
    if (role.guesses) return formats::ReplayMode::rechecked;
    return playbook.start ? formats::ReplayMode::cold : formats::ReplayMode::straight;
}

}  // namespace forkpoint::analysis
