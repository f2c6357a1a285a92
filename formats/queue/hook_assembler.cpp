#include "formats/queue/hook_assembler.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>

#include "core/state/diff.hpp"
#include "core/state/path_list.hpp"
#include "formats/base/hex_word.hpp"

namespace forkpoint::detail {
namespace {

/// A game may change its state between all ticks. The first changes are stored at once, later ones only if no
/// rollback undid them and they reach new fields.
constexpr std::size_t max_early_changes = 4;
constexpr std::size_t max_changed_paths = 32;
constexpr std::size_t max_written_notes = 256;

}  // namespace

HookAssembler::HookAssembler(FrameSink& file, const Recipe& recipe, std::string source_root)
    : Assembler(file, std::move(source_root)),
      form_(recipe.form.value()),
      schema_(form_.schema()),
      first_frame_(recipe.first_frame),
      final_at_an_end_(recipe.first_frame),
      state_complete_(recipe.state_complete) {
    outcomes_[first_frame_].descent = Descent{};
    settle(first_frame_);
}

void HookAssembler::take(Message& message) {
    Assembler::take(message);
    const message::Body& body = message.body;
    if (std::holds_alternative<message::Load>(body)) {
        written_.clear();
        final_at_an_end_ = std::min(final_at_an_end_, message.frame);
        overtake_after(message.frame);
        if (const OpenFrame* entry = open(message.frame)) outcomes_[message.frame].load = entry->record.steps.back();
    } else if (std::holds_alternative<message::Pass>(body)) {
        if (OpenFrame* entry = open(message.frame)) entry->record.steps.back().outside_write = written_;
        written_.clear();
        overtake_after(message.frame);
        follow_pass(message.frame);
        has_ticked_ = true;
    } else if (std::holds_alternative<message::Lost>(body)) {
        outcomes_.clear();
        written_.clear();
    } else if (const auto* made = std::get_if<message::Made>(&body)) {
        outcomes_[message.frame].made = made->hash;
    } else if (std::holds_alternative<message::Changed>(body)) {
        name_write(message);
    } else if (const auto* settled = std::get_if<message::Settle>(&body)) {
        final_at_an_end_ = settled->final;
        settle(message.frame);
    } else if (const auto* seen = std::get_if<message::Seen>(&body)) {
        take_state(message, seen->has_state);
    } else if (const auto* mark = std::get_if<message::Mark>(&body)) {
        OpenFrame* entry = open(message.frame);
        if (entry && mark->checksum) entry->record.head.checksum = mark->checksum;
        if (entry && !entry->record.head.label && mark->label != message.frame) entry->record.head.label = mark->label;
    }
}

void HookAssembler::overtake_after(Frame frame) {
    for (auto later = open_.upper_bound(frame); later != open_.end(); ++later) {
        FrameRecord& record = later->second.record;
        Outcome& outcome = outcomes_[later->first];
        unpark(later->second);
        if (record.state) {
            outcome.earlier_descent = outcome.changed ? std::nullopt : outcome.descent;
            outcome.earlier_state = std::move(*record.state);
        }
        outcome.descent.reset();
        outcome.load.reset();
        outcome.change.reset();
        outcome.changed = false;
        outcome.made.reset();
        record.head = {.frame = later->first};
        record.state.reset();
        record.unmapped.clear();
        later->second.detail_dropped = later->second.records_dropped;
        later->second.state_refused = false;
    }
}

void HookAssembler::follow_pass(Frame tick) {
    const OpenFrame* start = open(tick);
    if (!start) return;
    const std::optional<Descent>& before = outcomes_[tick].descent;
    std::uint64_t history = before ? before->history : ++unknown_histories_;
    history = hash_bytes({}, history);
    for (const PlayerInput& input : start->record.steps.back().inputs) {
        history = hash_bytes(input.data, history + input.player);
    }
    outcomes_[tick + 1].descent = Descent{history, start->record.head.hash, start->record.steps.size() - 1};
}

void HookAssembler::take_state(Message& message, bool has_state) {
    OpenFrame* entry = open(message.frame);
    if (!entry) return;
    FrameRecord& record = entry->record;
    unpark(*entry);
    if (!has_state) {
        entry->detail_dropped |= !record.state;
        return;
    }
    std::optional<Bytes> before = std::exchange(record.state, {});
    Bytes state = file_.spare_buffer();
    record.head.hash.reset();
    Status stored = form_.check(message.state);
    if (stored) stored = form_.store(message.state, state, record.unmapped);
    entry->state_refused = !stored;
    if (!stored) {
        file_.refuse({stored.code(), fmt::format("state {} was not recorded: {}", message.frame, stored.message())});
        return;
    }
    record.head.hash = form_.given() == StateForm::Given::encoded ? message.state_hash : hash_bytes(state);
    keep_state(*entry, std::move(state), message);
    before ? look_for_change(record, std::move(*before)) : look_for_write(record);
    outcomes_[message.frame].load.reset();
    look_for_conflict(record);
}

void HookAssembler::look_for_change(const FrameRecord& shown, Bytes before) {
    Outcome& outcome = outcomes_[shown.head.frame];
    // Until its first tick or load, a game may still be building its start.
    if (before == *shown.state || (!has_ticked_ && !outcome.load)) return file_.recycle(std::move(before));
    outcome.changed = true;
    const Step save{.kind = StepKind::save};
    if (!outcome.change) outcome.change = {shown.head.frame, save, outcome.load.value_or(save), std::move(before)};
    outcome.change->second_state = *shown.state;
    if (early_changes_ == max_early_changes) return;
    ++early_changes_;
    file_.add_conflict(*outcome.change);
    outcome.change.reset();
}

// The note is made at once, since the game may be gone before the frame is final.
void HookAssembler::look_for_write(const FrameRecord& shown) {
    Outcome& outcome = outcomes_[shown.head.frame];
    if (!outcome.made || outcome.made == shown.head.hash || outcome.load) return;
    outcome.changed = true;
    if (++written_notes_ <= max_written_notes) {
        file_.add_note({shown.head.frame,
                        std::string(written_note),
                        {},
                        formats::hex_word(*shown.head.hash) + " was " + formats::hex_word(*outcome.made)});
    } else if (written_notes_ == max_written_notes + 1) {
        file_.add_note({shown.head.frame, std::string(guard_lapse_note)});
    }
}

void HookAssembler::name_write(Message& message) {
    OpenFrame* entry = open(message.frame);
    if (!entry) return;
    unpark(*entry);
    const std::optional<Bytes>& shown = entry->record.state;
    Bytes state = file_.spare_buffer();
    Bytes unmapped;
    const bool stored = form_.store(message.state, state, unmapped).ok();
    if (!stored || !shown || state != *shown) {
        written_ = "state";
        const Result<Value> before = Value::open(*schema_, shown ? ByteView(*shown) : ByteView());
        const Result<Value> after = Value::open(*schema_, state);
        if (stored && shown && before && after) {
            const auto fields = diff_states(std::array{*before, *after}, {.limit = most_written_paths + 1}).fields;
            if (!fields.empty()) written_ = list_paths(fields);
        }
    }
    file_.recycle(std::move(state));
}

void HookAssembler::keep_if_new(const Conflict& change) {
    const Result<Value> first = Value::open(*schema_, change.first_state);
    const Result<Value> second = Value::open(*schema_, change.second_state);
    const std::size_t known = changed_paths_.size();
    if (!first || !second || known >= max_changed_paths) return;
    for (const FieldDiff& field : diff_states(std::array{*first, *second}, {.limit = max_changed_paths}).fields) {
        changed_paths_.insert(general_path(field.path));
    }
    if (changed_paths_.size() > known) file_.add_conflict(change);
}

void HookAssembler::look_for_conflict(const FrameRecord& result) {
    Outcome& outcome = outcomes_[result.head.frame];
    const std::optional<Descent> first = std::exchange(outcome.earlier_descent, {});
    const std::optional<Descent>& second = outcome.descent;
    Bytes first_state = std::exchange(outcome.earlier_state, {});
    const OpenFrame* tick = open(result.head.frame - 1);
    // A state may be only a part of the world, and then equal states prove nothing after different pasts.
    const bool same_start = first && second && first->start_hash && first->start_hash == second->start_hash &&
                            (state_complete_ || first->history == second->history);
    if (same_start && !outcome.changed && tick && conflicts_ < max_conflicts && first_state != *result.state) {
        const Step& first_pass = tick->record.steps[first->step];
        const Step& second_pass = tick->record.steps[second->step];
        if (first_pass.inputs == second_pass.inputs) {
            ++conflicts_;
            file_.add_conflict({result.head.frame, first_pass, second_pass, first_state, *result.state});
        }
    }
    file_.recycle(std::move(first_state));
}

void HookAssembler::restore(Bytes& given, Bytes& state) {
    Bytes unmapped;
    (void)form_.store(given, state, unmapped);
}

void HookAssembler::settle(Frame frame) {
    if (!open(frame)) return;
    for (auto& [number, entry] : open_) {
        if (number > frame) break;
        FrameRecord& record = entry.record;
        record.head.final = true;
        if (number == first_frame_ && number != 0) record.head.adoption = Adoption::join;
        if (const Step* pass = record.last_pass(); pass && number < frame) record.inputs = pass->inputs;
    }
    close_before(frame);
    for (; !outcomes_.empty() && outcomes_.begin()->first < frame; outcomes_.erase(outcomes_.begin())) {
        if (const auto& change = outcomes_.begin()->second.change) keep_if_new(*change);
    }
}

}  // namespace forkpoint::detail
