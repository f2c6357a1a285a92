#include "formats/queue/assembler.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <utility>

namespace forkpoint::detail {
namespace {

/// A window of smaller states takes less memory than the queue does.
constexpr std::size_t parked_state_bytes = std::size_t{256} << 10;

}  // namespace

void Assembler::take(Message& message) {
    const Frame frame = message.frame;
    tail_changed_ = true;
    if (const auto* save = std::get_if<message::Save>(&message.body)) {
        add_step(frame, {.kind = StepKind::save, .order = save->order, .slot = save->slot});
    } else if (const auto* load = std::get_if<message::Load>(&message.body)) {
        add_step(frame, {StepKind::load, load->order, load->slot, std::string(text_of(message.arena)), load->from,
                         load->cause, load->player, expander_.site(load->site)});
        for (auto later = open_.upper_bound(frame); later != open_.end(); ++later) forget_guess(later->second);
    } else if (const auto* pass = std::get_if<message::Pass>(&message.body)) {
        take_pass(message, *pass);
    } else if (const auto* final = std::get_if<message::Final>(&message.body)) {
        take_final(message, *final);
    } else if (const auto* guess = std::get_if<message::Guess>(&message.body)) {
        take_guess(message, *guess);
    } else if (const auto* lost = std::get_if<message::Lost>(&message.body)) {
        take_lost({frame, lost->last});
    } else if (const auto* doubt = std::get_if<message::Doubt>(&message.body)) {
        file_.add_gap({{frame, doubt->last}, false, "the game rolled back past its window"});
    } else if (const auto* remark = std::get_if<message::Remark>(&message.body)) {
        const std::string_view text = text_of(message.arena);
        file_.add_note({frame, std::string(text.substr(0, remark->kind_size)), remark->player,
                        std::string(text.substr(remark->kind_size))});
    }
}

Assembler::OpenFrame* Assembler::open(Frame frame) {
    if (frame < closed_before_) return nullptr;
    OpenFrame& entry = open_[frame];
    entry.record.head.frame = frame;
    return &entry;
}

void Assembler::add_step(Frame frame, Step step) {
    if (OpenFrame* entry = open(frame)) entry->record.steps.push_back(std::move(step));
}

void Assembler::take_pass(const Message& message, const message::Pass& pass) {
    OpenFrame* entry = open(message.frame);
    if (!entry) return;
    Step step = expander_.expand(
        {message.frame, message.inputs, message.records, message.arena, pass.context, pass.outside_write});
    step.order = pass.order;
    entry->record.steps.push_back(std::move(step));
    if (!pass.detailed) entry->detail_dropped = entry->records_dropped = true;
}

void Assembler::take_final(Message& message, const message::Final& final) {
    if (OpenFrame* settled = final.has_inputs ? open(message.frame - 1) : nullptr) {
        settled->record.inputs = PassExpander::inputs({message.inputs, message.arena});
        // A recorder that came late hears of a tick before its first frame.
        if (!settled->record.head.final) open_.erase(message.frame - 1);
    }
    close_before(message.frame);
    OpenFrame* entry = open(message.frame);
    if (!entry) return;
    const bool is_the_guess =
        final.as_guessed && (entry->record.state || entry->parked) && entry->record.head.hash == final.head.hash;
    if (!is_the_guess) forget_guess(*entry);
    entry->guessed = false;
    entry->record.head = final.head;
    entry->record.head.final = true;
    if (final.has_state) {
        keep_state(*entry, std::exchange(message.state, file_.spare_buffer()), message);
    } else if (!is_the_guess) {
        entry->detail_dropped = true;
    }
}

void Assembler::take_guess(Message& message, const message::Guess& guess) {
    OpenFrame* entry = open(message.frame);
    if (!entry || entry->record.head.final) return;
    forget_guess(*entry);
    entry->guessed = true;
    entry->record.head = guess.head;
    if (!guess.has_state) return;
    entry->record.head.hash = message.state_hash;
    keep_state(*entry, std::exchange(message.state, file_.spare_buffer()), message);
}

void Assembler::keep_state(OpenFrame& entry, Bytes state, const Message& message) {
    const bool is_large = state.size() >= parked_state_bytes;
    entry.record.state = std::move(state);
    entry.source = message.position;
    entry.parked = false;
    if (!is_large || !store_) return;
    for (auto& [number, other] : open_) {
        if (&other == &entry || !other.record.state || !store_->holds(other.source)) continue;
        file_.recycle(*std::exchange(other.record.state, {}));
        other.parked = true;
    }
}

void Assembler::unpark(OpenFrame& entry) {
    if (!std::exchange(entry.parked, false)) return;
    Bytes given = file_.spare_buffer();
    Bytes state = file_.spare_buffer();
    if (store_->read_state(entry.source, given)) restore(given, state);
    file_.recycle(std::move(given));
    if (hash_bytes(state) == entry.record.head.hash) {
        entry.record.state = std::move(state);
    } else {
        entry.detail_dropped = true;
    }
}

void Assembler::unpark_all() {
    for (auto& [number, entry] : open_) unpark(entry);
}

void Assembler::forget_guess(OpenFrame& entry) {
    if (!std::exchange(entry.guessed, false)) return;
    entry.record.head = {.frame = entry.record.head.frame};
    if (entry.record.state) file_.recycle(std::move(*entry.record.state));
    entry.record.state.reset();
    entry.parked = false;
}

void Assembler::take_lost(formats::FrameRange frames) {
    frames.first = std::max(frames.first, closed_before_);
    if (frames.first > frames.last) return;
    while (!lost_.empty() && lost_.back().last + 1 >= frames.first) {
        frames = {std::min(frames.first, lost_.back().first), std::max(frames.last, lost_.back().last)};
        lost_.pop_back();
    }
    lost_.push_back(frames);
    file_.add_gap({frames, false, "the recorder fell behind the game and dropped these frames"});
}

bool Assembler::is_lost(Frame frame) const {
    return std::ranges::any_of(lost_, [frame](const formats::FrameRange& range) { return range.contains(frame); });
}

void Assembler::close_before(Frame frame) {
    while (!open_.empty() && open_.begin()->first < frame) {
        auto node = open_.extract(open_.begin());
        if (is_lost(node.key())) continue;
        OpenFrame& entry = node.mapped();
        unpark(entry);
        if (entry.detail_dropped) {
            file_.add_gap({{node.key(), node.key()}, true, "the recorder fell behind the game and dropped detail"});
        } else if (entry.state_refused) {
            file_.add_gap({{node.key(), node.key()},
                           true,
                           "the game's states were not valid JSON, or did not fit their layout or the limits"});
        }
        entry.record.detailed = !entry.records_dropped && entry.record.last_pass();
        file_.append(std::move(entry.record));
    }
    closed_before_ = std::max(closed_before_, frame);
    while (!lost_.empty() && lost_.front().last < closed_before_) lost_.pop_front();
}

void Assembler::promise_open_frames() {
    if (!open_.empty()) promised_before_ = std::max(promised_before_, open_.rbegin()->first + 1);
}

Assembler::Tail Assembler::tail() {
    Tail tail{.changed = tail_changed_};
    // A commit that came without them would take back what a flush or an alarm has stored.
    if (closed_before_ < promised_before_) {
        for (auto& [number, entry] : open_) {
            if (is_lost(number)) continue;
            entry.record.detailed = !entry.records_dropped && entry.record.last_pass();
            unpark(entry);
            tail.frames.push_back(&entry.record);
        }
    }
    tail_changed_ = tail.frames.empty();
    return tail;
}

}  // namespace forkpoint::detail
