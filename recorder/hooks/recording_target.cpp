#include "recorder/hooks/recording_target.hpp"

#include <fmt/format.h>

#include "formats/base/path_text.hpp"
#include "recorder/hooks/track_info.hpp"
#include "recorder/platform/environment.hpp"

namespace forkpoint::detail {
namespace {

using TickEnd = WriteGuard::TickEnd;

constexpr Frame max_window = 480;
/// Frames are held this much longer than the window asks, because a window is easily stated a little too small.
constexpr Frame window_slack = 16;
/// A smaller state is as quickly copied twice.
constexpr std::size_t streamed_bytes = 4096;

Status check_options(const HookOptions& options) {
    if (options.prediction_window < 0 || options.prediction_window > max_window) {
        return {Code::invalid_argument, fmt::format("prediction_window is {}, and must be from 0 to {}",
                                                    options.prediction_window, max_window)};
    }
    if (options.tick_rate < 0) return {Code::invalid_argument, "tick_rate is negative"};
    if (options.first_frame < 0 || options.first_frame > std::numeric_limits<std::int32_t>::max()) {
        return {Code::invalid_argument, "first_frame must be from 0 to 2147483647"};
    }
    return {};
}

std::string peer_label(const HookOptions& options) {
    if (!options.setup.peer.empty() || options.local_players.empty()) return options.setup.peer;
    return fmt::format("player{}", options.local_players.front());
}

}  // namespace

RecordingTarget::RecordingTarget(const std::filesystem::path& file, const HookOptions& options, StateForm form,
                                 SchemaPtr input_schema, std::string_view api)
    : form_(std::move(form)),
      stopped_(check_options(options)),
      window_(options.prediction_window),
      furthest_(options.first_frame),
      confirmed_(options.first_frame),
      settled_(options.first_frame) {
    frame_ = options.first_frame;
    if (!stopped_) return;
    TrackInfo info = track_info_of(options, form_, std::move(input_schema));
    info.id = new_track_id();
    add_environment(info, options.recording, api);
    pipeline_.emplace(file, options.recording, Recipe{form_, options.first_frame, options.state_complete},
                      peer_label(options));
    guard_.emplace(*pipeline_, form_);
    path_ = pipeline_->path();
    if (info.setup.peer.empty()) info.setup.peer = formats::path_text(path_.stem());
    pipeline_->start(info);
}

RecordingTarget::~RecordingTarget() {
    (void)close();
}

Status RecordingTarget::save(std::uint64_t token, std::optional<ByteView> state) {
    if (!stopped_) return stopped_;
    end_tick(state ? TickEnd::shown : TickEnd::unmarked);
    const std::uint32_t slot = begin_save(token);
    Status shown = state ? observe(*state) : Status();
    guard_->saved(slot);
    return shown;
}

Status RecordingTarget::observe(ByteView state) {
    if (!stopped_) return stopped_;
    end_tick(TickEnd::shown);
    if (Status fits = form_.check(state); !fits) return fail(std::move(fits));
    state = form_.gather(state);
    state_size_ = state.size();
    guard_->shown(state, pipeline_->seen(frame_, state));
    return {};
}

std::optional<Status> RecordingTarget::stream(std::optional<SaveToken> token, const DescribedState& state) {
    if (!stopped_ || state_size_ < streamed_bytes || guard_->needs_the_bytes()) return {};
    end_tick(TickEnd::shown);
    const std::optional<std::uint32_t> slot = token ? std::optional(begin_save(token->value)) : std::nullopt;
    Status shown;
    if (const auto copy = pipeline_->seen(frame_, state.stream, state_size_ + state_size_ / 8)) {
        state_size_ = copy->size;
        guard_->shown({}, copy);
    } else {
        shown = observe(state.bytes());
    }
    if (slot) guard_->saved(*slot);
    return shown;
}

std::uint32_t RecordingTarget::begin_save(std::uint64_t token) {
    const std::uint32_t slot = slots_.save(token, frame_, settled_);
    pipeline_->save(frame_, slot);
    return slot;
}

Status RecordingTarget::guard(ByteView state) {
    if (!stopped_) return stopped_;
    if (Status fits = form_.check(state); !fits) return fail(std::move(fits));
    state = form_.gather(state);
    return guard_live({[this, &state] { return form_.hash(state); }, [&state] { return state; }});
}

Status RecordingTarget::guard_live(const LiveState& state) {
    if (!stopped_) return stopped_;
    if (in_tick()) {
        end_tick(TickEnd::guard);
        guard_->after_tick(frame_, state);
    } else {
        guard_->between_ticks(frame_, state);
    }
    return {};
}

Status RecordingTarget::load(std::uint64_t token) {
    if (!stopped_) return stopped_;
    end_tick(TickEnd::unmarked);
    const SaveSlots::Slot* slot = slots_.find(token);
    // The game loads whatever we answer. With the count of frames lost, all that follows would be a false alarm.
    if (Status followed = follow_load(slot); !followed) return stop(std::move(followed));
    pipeline_->load({.frame = slot->frame, .slot = slot->number, .from = frame_});
    frame_ = slot->frame;
    confirmed_ = std::min(confirmed_, frame_);
    slots_.invalidate_after(frame_);
    outside_draws_.drop();
    guard_->loaded(slot->number);
    return {};
}

Status RecordingTarget::follow_load(const SaveSlots::Slot* slot) {
    if (!slot) {
        return {Code::out_of_order, fmt::format("the load at frame {} names a token that no recent save had; give "
                                                "load the same token as save",
                                                frame_)};
    }
    if (!slot->current) {
        return {Code::out_of_order, fmt::format("the load at frame {} names a save of frame {}, which an earlier "
                                                "load undid",
                                                frame_, slot->frame)};
    }
    const Frame depth = furthest_ - slot->frame;
    if (slot->frame < settled_ || depth > max_window) {
        confirmed_ = settled_;
        window_ = depth;
        settle(settled_);
        if (slot->frame < settled_) pipeline_->tell(slot->frame + 1, message::Doubt{settled_});
        return {Code::out_of_order, fmt::format("the load at frame {} goes back to frame {}, which was taken as final; "
                                                "set prediction_window to at least {}",
                                                frame_, slot->frame, depth)};
    }
    window_ = std::max(window_, depth);
    return {};
}

Status RecordingTarget::advance(std::span<const ByteView> inputs, ByteView shared, ByteView context) {
    if (!stopped_) return stopped_;
    end_tick(TickEnd::unmarked);
    guard_->before_tick(frame_);
    pipeline_->watch_float_mode(frame_);
    enter_tick();
    for (Player player = 0; player < inputs.size(); ++player) log_.add_input(player, inputs[player]);
    if (!shared.empty()) log_.add_input(shared_input, shared);
    log_.context = log_.store(context);
    return {};
}

void RecordingTarget::end_tick(TickEnd end) {
    if (!leave_tick()) return;
    guard_->tick_ended(end);
    pipeline_->pass(log_.view());
    send_mark();
    furthest_ = std::max(furthest_, frame_);
    settle(furthest_ - window_ - window_slack);
}

Status RecordingTarget::checksum(std::uint64_t value) {
    mark_.checksum = value;
    send_mark();
    return stopped_;
}

Status RecordingTarget::label(std::int64_t number) {
    mark_.label = number;
    send_mark();
    return stopped_;
}

void RecordingTarget::send_mark() {
    if (stopped_ && !in_tick() && (mark_.checksum || mark_.label)) pipeline_->tell(frame_, std::exchange(mark_, {}));
}

Status RecordingTarget::confirm(Frame frame) {
    // Libraries confirm inputs for frames that the game has yet to reach.
    if (stopped_) confirmed_ = std::max(confirmed_, std::min(frame, frame_));
    return stopped_;
}

Frame RecordingTarget::newest_final() const {
    return std::min(std::max(confirmed_, furthest_ - window_), in_tick() ? frame_ - 1 : frame_);
}

void RecordingTarget::settle(Frame frame) {
    settled_ = std::max(settled_, frame);
    pipeline_->tell(settled_, message::Settle{newest_final()});
}

void RecordingTarget::settle_for_commit() {
    // A game that saves rarely goes back to its last save, even past frames whose inputs are confirmed.
    const Frame final = newest_final();
    settle(slots_.newest_within(settled_, final).value_or(final));
}

Status RecordingTarget::alarm(Frame frame) {
    if (!pipeline_ || closed_) return stopped_;
    if (frame < 0 || frame > std::numeric_limits<Frame>::max() / 2) {
        Status mistake{Code::invalid_argument, fmt::format("the alarm names frame {}, which cannot exist", frame)};
        pipeline_->fault().set(mistake, Harm::none);
        return mistake;
    }
    settle_for_commit();
    pipeline_->alarm(frame);
    return {};
}

Status RecordingTarget::flush(std::chrono::milliseconds timeout) {
    if (!pipeline_ || closed_) return stopped_;
    settle_for_commit();
    return pipeline_->flush(timeout);
}

Status RecordingTarget::status() const {
    return pipeline_ ? pipeline_->status() : stopped_;
}

Status RecordingTarget::close() {
    if (!pipeline_ || closed_) return status();
    end_tick(TickEnd::closed);
    pipeline_->stop_dropping();
    guard_->tell(frame_);
    settle(newest_final());
    closed_ = true;
    stopped_ = {Code::out_of_order, "the recording is closed"};
    return pipeline_->close();
}

Status RecordingTarget::stop(Status reason) {
    if (!stopped_) return stopped_;
    end_tick(TickEnd::closed);
    stopped_ = {reason.code(), reason.message() + "; the recording ends here"};
    pipeline_->note(frame_, "stopped", {}, stopped_.message());
    pipeline_->fault().set(stopped_, Harm::end);
    return stopped_;
}

Status RecordingTarget::outside_tick(std::string_view call) {
    if (!stopped_) return stopped_;
    return fail({Code::out_of_order,
                 fmt::format("{} was called outside a tick, at frame {}; call advance before the tick, and save or "
                             "observe after it",
                             call, frame_)});
}

Status RecordingTarget::fail(Status fault) {
    if (pipeline_) pipeline_->fault().set(fault, fault.code() == Code::out_of_order ? Harm::none : Harm::loss);
    return fault;
}

}  // namespace forkpoint::detail
