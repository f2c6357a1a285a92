#include "formats/job/script.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "formats/job/logging_game.hpp"

namespace forkpoint::detail {
namespace {

constexpr formats::Parts schedule_parts{.state = false, .steps = true, .records = false};
constexpr Frame heads_at_a_time = 4096;

ReplayAction action_of(StepKind kind) {
    if (kind == StepKind::pass) return ReplayAction::pass;
    return kind == StepKind::save ? ReplayAction::save : ReplayAction::load;
}

Cue cue_of(Frame frame, Step entry) {
    entry.outside_write.clear();
    entry.records.clear();
    ReplayStep step{action_of(entry.kind), frame, entry.slot, entry.inputs, entry.context};
    return {std::move(step), std::move(entry)};
}

bool is_adopting_load(const Step& step) {
    return step.kind == StepKind::load && step.cause == LoadCause::adoption;
}

/// What is stored inside a gap may be guesses that were taken for final.
std::optional<FrameRecord> read_outside(const std::vector<formats::Gap>& gaps, const formats::Track& track,
                                        Frame tick) {
    const auto covers = [&](const formats::Gap& gap) { return !gap.states_only && gap.frames.contains(tick); };
    return std::ranges::any_of(gaps, covers) ? std::nullopt : track.read(tick, schedule_parts);
}

}  // namespace

Script::Script(formats::Track track, formats::Tracks lenders, const formats::Variation& variation)
    : track_(std::move(track)),
      gaps_(track_.gaps()),
      mode_(variation.mode),
      from_(variation.from),
      schedule_until_(variation.schedule_until),
      schedule_from_(variation.schedule_from) {
    for (formats::Track& lender : lenders) lenders_.push_back({lender.gaps(), std::move(lender)});
    if (!track_.summary().frames) lack("has no final frame, so there is nothing to replay");
    final_frames_ = *track_.summary().frames;
    last_ = final_frames_.last;
    // A sync test ends at its first fault, which is then a frame that never became final.
    for (const Conflict& conflict : track_.conflicts()) {
        if (conflict.of_passes()) last_ = std::max(last_, conflict.frame);
    }
    last_final_ = last_;
    last_ = last_guessed_state();
    last_ = std::min(last_, variation.until.value_or(last_));
    schedule_read_ = final_frames_.first - 1;
    find_adoptions();

    if (formats::counts_from_one(track_.info(), final_frames_.first) && !settled_tick(0)) frame_ = 1;
    if (const std::optional<Frame> start = state_to_start_from()) cue_adoption(*start);
    if (mode_ == formats::ReplayMode::as_played && schedule_from_ > std::max(frame_, final_frames_.first)) {
        skip_schedule_before(*schedule_from_);
    }
    if (last_ < frame_) lack(fmt::format("starts at frame {} in this mode, which is after frame {}", frame_, last_));
    cue_report(frame_);
    if (const std::optional<FrameRecord> tick = settled_tick(frame_)) {
        for (const PlayerInput& input : *tick->inputs) {
            if (input.player != shared_input) players_.push_back(input.player);
        }
    } else if (frame_ < last_) {
        cue_plain_tick();  // It says what is missing, before a game is built for nobody.
    }
}

void Script::lack(const std::string& what) const {
    throw formats::Error(Code::not_found, "the track " + what);
}

// A game tends to stop soon after a desync, which then lies among the frames that were still guesses.
Frame Script::last_guessed_state() const {
    Frame last = last_final_;
    for (Frame tick = last_final_; tick < track_.summary().last_recorded; ++tick) {
        const std::optional<FrameRecord> before = read_outside(gaps_, track_, tick);
        const std::optional<FrameRecord> after = read_outside(gaps_, track_, tick + 1);
        if (!before || !before->last_pass() || !after) break;
        if (after->head.hash || after->head.checksum) last = tick + 1;
    }
    return last;
}

void Script::find_adoptions() {
    for (const formats::FrameRange& stored : track_.state_ranges()) {
        const Frame last = std::min(stored.last, last_);
        for (Frame first = stored.first; first <= last; first += heads_at_a_time) {
            for (const FrameHead& head : track_.heads({first, std::min(last, first + heads_at_a_time - 1)})) {
                if (head.final && head.adoption != Adoption::none) adoptions_[head.frame] = head.adoption;
            }
        }
    }
}

std::optional<Frame> Script::state_to_start_from() const {
    const Frame first = final_frames_.first;
    const bool start_is_lost = first > frame_ && !settled_tick(0);
    switch (mode_) {
        case formats::ReplayMode::straight: return {};
        case formats::ReplayMode::guessed:
        case formats::ReplayMode::rechecked:
            if (adoptions_.contains(first) && track_.info().loadable) return first;
            return start_is_lost ? std::optional(first) : std::nullopt;
        case formats::ReplayMode::as_played:
            if (track_.info().origin == Origin::relayed) lack("is an excerpt sent by another peer, with no schedule");
            if (track_.info().origin == Origin::imported && !formats::is_of_a_logging_game(track_.info()))
                lack("comes from a log, which does not hold the game's saves");
            return start_is_lost || adoptions_.contains(first) ? std::optional(first) : std::nullopt;
        case formats::ReplayMode::cold: break;
    }
    if (!adoptions_.empty()) return adoptions_.begin()->first;
    const std::vector<formats::FrameRange> stored = track_.state_ranges();
    if (stored.empty()) lack("holds no state to start cold from");
    return stored.front().first;
}

std::optional<FrameRecord> Script::settled_tick(Frame tick) const {
    std::optional<FrameRecord> own = read_outside(gaps_, track_, tick);
    if (own && !own->inputs && tick >= final_frames_.last && own->last_pass()) own->inputs = own->last_pass()->inputs;
    if (own && own->inputs) return own;
    for (const Lender& lender : lenders_) {
        std::optional<FrameRecord> lent = read_outside(lender.gaps, lender.track, tick);
        if (!lent || !lent->inputs) continue;
        // What another peer guessed is no part of this track.
        for (Step& step : lent->steps) step.inputs = *lent->inputs;
        return lent;
    }
    return {};
}

std::optional<Cue> Script::next() {
    while (cues_.empty() && (reported_ < last_ || may_show_again())) {
        follows_schedule() ? cue_scheduled_step() : cue_plain_tick();
    }
    if (cues_.empty()) return {};
    Cue cue = std::move(cues_.front());
    cues_.pop_front();
    return cue;
}

// Nothing that follows a tick's final pass goes back behind it, so the rest of the schedule stands alone.
void Script::skip_schedule_before(Frame frame) {
    const std::optional<FrameRecord> tick = track_.read(frame - 1, schedule_parts);
    if (!tick || !tick->last_pass() || frame > final_frames_.last) {
        lack(fmt::format("has no final pass of tick {}, so its schedule cannot be taken up there", frame - 1));
    }
    next_order_ = tick->last_pass()->order + 1;
    schedule_read_ = frame - 1;
}

bool Script::follows_schedule() const {
    return mode_ == formats::ReplayMode::as_played && reported_ >= final_frames_.first && reported_ >= schedule_from_ &&
           (!schedule_until_ || reported_ < *schedule_until_);
}

// A track holds a state as the game showed it last: after its tick, or after a later load or save. The schedule does
// not say at which of them the game showed it, but the recorded hash does.
bool Script::take_answer(const Cue& report, std::optional<ByteView> state, std::optional<std::uint64_t> checksum) {
    unmatched_ = false;
    if (!follows_schedule() && reported_ >= from_) return true;
    for (const FrameHead& head : track_.heads({reported_, reported_})) {
        const bool by_hash = head.hash && state;
        if (!by_hash && !(head.checksum && checksum)) continue;
        astray_ = by_hash ? *head.hash != hash_bytes(*state) : *head.checksum != *checksum;
        unmatched_ = astray_ && follows_schedule();
    }
    return !report.again || !unmatched_;
}

bool Script::may_show_again() {
    if (!unmatched_ || !follows_schedule()) return false;
    read_schedule_through(frame_);
    return schedule_.contains(next_order_) && std::ranges::any_of(schedule_, [this](const auto& planned) {
               const Cue& cue = planned.second;
               return cue.step.frame == reported_ && cue.entry.kind != StepKind::pass;
           });
}

void Script::cue_another_look() {
    if (!unmatched_ || frame_ != reported_) return;
    cues_.push_back({.step = {.action = ReplayAction::report, .frame = frame_}, .again = true});
}

std::optional<FrameRecord> Script::stored_state(Frame frame) const {
    constexpr formats::Parts state_parts{.state = true, .steps = false, .records = false};
    std::optional<FrameRecord> own = track_.read(frame, state_parts);
    if (!own || own->state) return own;
    for (const Lender& lender : lenders_) {
        std::optional<FrameRecord> lent = lender.track.read(frame, state_parts);
        if (lent && lent->state && own->head.hash && lent->head.hash == own->head.hash) return lent;
    }
    return {};
}

void Script::cue_adoption(Frame frame) {
    if (!track_.info().loadable) {
        lack(fmt::format("is marked as not loadable, so its state {} cannot be loaded into another process", frame));
    }
    std::optional<FrameRecord> record = stored_state(frame);
    if (!record) lack(fmt::format("does not hold state {}, which this replay must load", frame));
    cues_.push_back({.step = {.action = ReplayAction::adopt,
                              .frame = frame,
                              .state = std::move(*record->state),
                              .unmapped = std::move(record->unmapped)}});
    frame_ = frame;
}

void Script::cue_report(Frame frame) {
    if (frame <= reported_) return;
    Cue cue{.step = {.action = ReplayAction::report, .frame = frame}, .final = frame <= last_final_};
    if (!cues_.empty() && cues_.back().step.action == ReplayAction::adopt) {
        cue.adoption = reported_ < 0 ? Adoption::join : Adoption::resync;
    }
    cues_.push_back(std::move(cue));
    reported_ = frame;
}

void Script::cue_plain_tick() {
    std::optional<FrameRecord> tick = settled_tick(frame_);
    if (!tick) {
        lack(fmt::format("lacks the inputs of tick {}; add the recording of a peer that has them{}", frame_,
                         frame_ < final_frames_.first ? ", or replay it cold" : ""));
    }
    Step pass{.kind = StepKind::pass, .inputs = *tick->inputs};
    if (const Step* final_pass = tick->last_pass()) {
        pass.context = final_pass->context;
        if (mode_ == formats::ReplayMode::guessed) pass.inputs = final_pass->inputs;
    }
    cues_.push_back(cue_of(frame_, std::move(pass)));
    if (const Step* final_pass = tick->last_pass(); final_pass && mode_ == formats::ReplayMode::rechecked) {
        const Inputs& used = final_pass->inputs;
        if (used != *tick->inputs &&
            std::ranges::equal(used, *tick->inputs, {}, &PlayerInput::player, &PlayerInput::player))
            cues_.back().step.guess = used;
    }
    cues_.back().confirmed = std::move(tick->inputs);
    ++frame_;
    const auto found = adoptions_.find(frame_);
    if (must_catch_up() || (found != adoptions_.end() && found->second == Adoption::resync)) cue_adoption(frame_);
    cue_report(frame_);
}

void Script::read_schedule_through(Frame frame) {
    while (schedule_read_ < frame) {
        const std::optional<FrameRecord> record = track_.read(++schedule_read_, schedule_parts);
        if (!record) continue;
        for (const Step& step : record->steps) {
            if (step.order < next_order_) continue;
            Cue cue = cue_of(schedule_read_, step);
            if (&step == record->last_pass()) cue.confirmed = record->inputs.value_or(step.inputs);
            schedule_.emplace(step.order, std::move(cue));
        }
    }
}

bool Script::adopts_by_load(Frame frame) const {
    const std::optional<FrameRecord> record = track_.read(frame, schedule_parts);
    return record && std::ranges::any_of(record->steps, is_adopting_load);
}

void Script::cue_scheduled_step() {
    // No step lies further ahead than the frame that the game stands at, or the one that it is about to adopt.
    const auto adoption = adoptions_.upper_bound(reported_);
    read_schedule_through(frame_);
    if (!schedule_.contains(next_order_) && adoption != adoptions_.end()) read_schedule_through(adoption->first);
    auto node = schedule_.extract(next_order_++);
    if (node && track_.info().origin == Origin::imported) {
        if (node.mapped().entry.kind != StepKind::pass) return;
        cue_way_to_logged_pass(node.mapped().step.frame);
    }
    if (!node || (node.mapped().entry.kind != StepKind::load && node.mapped().step.frame != frame_)) {
        lack(fmt::format("lacks part of its schedule near frame {}, so it cannot be replayed as played", frame_));
    }
    Cue& cue = node.mapped();
    if (cue.entry.kind == StepKind::load) return cue_scheduled_load(std::move(cue));
    if (cue.entry.kind == StepKind::save) {
        slots_[cue.step.slot] = frame_;
        cues_.push_back(std::move(cue));
        return cue_another_look();
    }
    ++frame_;
    const bool settles = cue.confirmed && frame_ == reported_ + 1 && frame_ <= last_;
    cues_.push_back(std::move(cue));
    if (!settles) return;
    if (adoptions_.contains(frame_) || must_catch_up()) {
        if (adopts_by_load(frame_)) return;
        cue_adoption(frame_);
    }
    cue_report(frame_);
}

// A log has only its passes. Its game is taken to save before each tick, and to load where the frames go back.
void Script::cue_way_to_logged_pass(Frame tick) {
    const auto slot = static_cast<std::uint32_t>(tick % (track_.summary().longest_rollback + 2));
    if (tick < frame_) return cue_scheduled_load(cue_of(tick, {.kind = StepKind::load, .slot = slot, .from = frame_}));
    slots_[slot] = frame_;
    cues_.push_back(cue_of(frame_, {.kind = StepKind::save, .slot = slot}));
}

void Script::cue_scheduled_load(Cue cue) {
    const Frame frame = cue.step.frame;
    const bool adopts = is_adopting_load(cue.entry);
    const auto saved = slots_.find(cue.step.slot);
    if (saved != slots_.end() && saved->second == frame) {
        // Before an adoption too: it rewinds the local members, which no other peer's state has.
        cues_.push_back(std::move(cue));
        frame_ = frame;
    } else if (!adopts) {
        lack(fmt::format("loads a state {} whose saving it does not hold, so it cannot be replayed as played", frame));
    }
    if (!adopts) return cue_another_look();
    cue_adoption(frame);
    cue_report(frame);
}

}  // namespace forkpoint::detail
