#include "recorder/pipeline/pipeline.hpp"

#include <algorithm>
#include <charconv>
#include <forkpoint/detail/hash.hpp>

#include "formats/base/path_text.hpp"

namespace forkpoint::detail {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::chrono::microseconds retry_interval{500};
/// A game may end itself right after an alarm. One that plays on must not be timed out by its peers.
constexpr std::chrono::milliseconds alarm_patience{3000};
/// A game may switch modes in every tick.
constexpr std::uint8_t most_notes_of_a_float_mode = 8;

/// Some seconds of small states, a second or a deep rollback of large ones, and two of the very largest.
std::size_t capacity_for(std::size_t size) {
    const std::uint64_t wide = size;
    const auto up_to = [](std::uint64_t bytes, std::size_t most) { return bytes < most ? std::size_t(bytes) : most; };
    return 4 * mebibyte + std::max({up_to(512 * wide, 32 * mebibyte), up_to(64 * wide, 64 * mebibyte), 2 * size});
}

}  // namespace

Pipeline::Pipeline(const std::filesystem::path& file, const RecorderOptions& options, const Recipe& recipe,
                   std::string_view peer)
    : waits_(options.offline) {
    const bool started = fault_.guard(
        [&] {
            file_ = std::make_unique<TrackFile>(make_destination(file, options, peer), options, fault_);
            path_ = file_->path();
            name_ = formats::path_text(path_);
            recipe_ = recipe_text(recipe);
            queue_file_ = QueueFile::beside(file_->present_path());
            queue_ = std::make_unique<ByteQueue>(capacity_for(0), queue_file_.get());
            work_ = std::make_unique<WriterThread>(*file_, *queue_, queue_file_.get(), signals_, recipe,
                                                   options.source_root);
            scratch_.inputs.reserve(64);
            scratch_.records.reserve(256);
            scratch_.arena.reserve(16384);
            writer_ = std::thread([this] {
                fault_.guard([this] { work_->run(); }, Harm::end);
                writer_gone_ = true;
            });
        },
        Harm::end);
    if (!started) queue_.reset();
}

Pipeline::~Pipeline() {
    (void)close();
}

void Pipeline::start(const TrackInfo& info) {
    if (!waits_) clock_.emplace(info.tick_rate);
    errand([this, info](TrackFile& file) {
        if (queue_file_) queue_file_->add_text(SegmentKind::recipe, info.id, recipe_);
        file.start(info);
        file.commit({}, false);
        started_ = true;
    });
    const Clock::time_point deadline = Clock::now() + alarm_patience;
    while (running() && !started_ && Clock::now() < deadline) std::this_thread::sleep_for(retry_interval);
}

void Pipeline::save(Frame frame, std::uint32_t slot) {
    send_outline({frame, frame}, message::Save{next_order_++, slot});
}

void Pipeline::load(const LoadView& load) {
    send_outline({load.frame, std::max(load.frame, load.from)},
                 message::Load{next_order_++, load.slot, load.from, load.cause, load.player, load.site},
                 {.arena = bytes_of(load.outside_write)});
}

void Pipeline::pass(const PassView& pass) {
    furthest_tick_ = std::max(furthest_tick_, pass.frame);
    watch_float_mode(pass.frame);
    if (clock_) note_the_time(pass.frame);
    message::Pass body{next_order_++, pass.context, pass.outside_write};
    const Payload whole{pass.inputs, pass.records, pass.arena};
    fit(whole.size(), false);
    if (send(Rank::records, pass.frame, body, whole) || !running()) return;

    // Events stay: peers' events are compared, so a pass without them would look like a desync.
    scratch_.reset(pass.frame);
    for (const RawInput& input : pass.inputs) scratch_.add_input(input.player, input.data.in(pass.arena));
    for (RawRecord record : pass.records) {
        if (record.kind != RecordKind::event) continue;
        record.name = scratch_.store(record.name.in(pass.arena));
        record.data = scratch_.store(record.data.in(pass.arena));
        scratch_.records.push_back(record);
    }
    body.context = scratch_.store(pass.context.in(pass.arena));
    body.outside_write = scratch_.store(pass.outside_write.in(pass.arena));
    body.detailed = false;
    send_outline({pass.frame, pass.frame + 1}, body, {scratch_.inputs, scratch_.records, scratch_.arena});
}

void Pipeline::final(const FinalView& state) {
    const Frame frame = state.head.frame;
    if (state.head.adoption != Adoption::none) alarms_.end();
    message::Final body{state.head, state.inputs.has_value()};
    Payload payload{.state = state.state};
    if (state.inputs) {
        payload.inputs = state.inputs->players;
        payload.arena = state.inputs->arena;
    }
    body.as_guessed = guessed_[static_cast<std::uint64_t>(frame) % guessed_.size()] == frame;
    if (state.state.size() > max_state_bytes) {
        fault_.set({Code::limit, name_ + ": the state is larger than 128 MiB, so only its hash is recorded"});
    } else if (!body.as_guessed &&
               send(rank_of_state(state.state, state.head.adoption != Adoption::none), frame, body, payload)) {
        return;
    }
    body.has_state = false;
    payload.state = {};
    send_outline({body.has_inputs ? frame - 1 : frame, frame}, body, payload);
}

void Pipeline::guess(const FinalView& state) {
    if (!running()) return;
    fit(state.state.size(), !had_state_);
    // A guess must not crowd out what is final, and its loss is no gap.
    const auto has_room = [&](std::size_t size) {
        const std::size_t needed = size + 3 * mebibyte;
        return needed <= (waits_ ? queue_->capacity() : queue_->room());
    };
    message::Guess body{state.head};
    std::optional<Frame>& guessed = guessed_[static_cast<std::uint64_t>(body.head.frame) % guessed_.size()];
    guessed.reset();
    if (state.state.size() <= max_state_bytes && lowest_taken_ == Rank::state && has_room(state.state.size())) {
        if (!send(Rank::state, body.head.frame, body, {.state = state.state})) return;
        guessed = body.head.frame;
        had_state_ = true;
    } else if (has_room(0)) {
        body.head.hash = hash_bytes(state.state);
        body.has_state = false;
        send(Rank::vital, body.head.frame, body);
    }
}

std::optional<ByteQueue::Place> Pipeline::seen(Frame frame, ByteView state) {
    if (send(rank_of_state(state, false), frame, message::Seen{}, {.state = state})) {
        return queue_->place_of_last(state.size());
    }
    send_outline({frame, frame}, message::Seen{.has_state = false});
    return {};
}

std::optional<ByteQueue::Place> Pipeline::seen(Frame frame, const std::function<void(Drain&)>& stream,
                                               std::size_t most) {
    struct IntoQueue final : Drain {
        IntoQueue(ByteQueue& to, std::size_t room) : queue(to), left(room) {}
        void add(ByteView piece) override {
            fits = fits && piece.size() <= left;
            if (!fits) return;
            queue.write_ahead(sizeof(Envelope) + size, piece);
            size += piece.size();
            left -= piece.size();
        }
        ByteQueue& queue;
        std::size_t left;
        std::size_t size = 0;
        bool fits = true;
    };
    fit(most, false);
    if (!running() || lost_ || lowest_taken_ != Rank::state || most > max_state_bytes / 2 ||
        queue_->room() < most + 3 * mebibyte)
        return {};
    IntoQueue into(*queue_, most);
    stream(into);
    if (!into.fits) return {};
    Envelope envelope = make_envelope(queue_->written(), frame, message::Seen{}, {});
    envelope.state = static_cast<std::uint32_t>(into.size);
    queue_->write(std::as_bytes(std::span(&envelope, 1)));
    queue_->take_ahead(into.size);
    queue_->publish();
    return queue_->place_of_last(into.size);
}

std::optional<bool> Pipeline::still_holds(const ByteQueue::Place& copy, ByteView state) const {
    return running() ? queue_->holds(copy, state) : std::nullopt;
}

bool Pipeline::changed(Frame frame, ByteView state) {
    return state.size() <= max_state_bytes && send(Rank::state, frame, message::Changed{}, {.state = state});
}

bool Pipeline::vital_note(Frame frame, std::string_view kind) {
    return send(Rank::vital, frame, message::Remark{.kind_size = kind.size()}, {.arena = bytes_of(kind)});
}

void Pipeline::tell(Frame frame, const message::Body& body) {
    // A later Settle makes up for a lost one.
    if (std::holds_alternative<message::Settle>(body) || std::holds_alternative<message::Doubt>(body)) {
        send(Rank::vital, frame, body);
    } else {
        send_outline({frame, frame}, body);
    }
}

void Pipeline::note(Frame frame, std::string_view kind, std::optional<Player> player, std::string_view text) {
    scratch_.reset(frame);
    scratch_.store(bytes_of(kind));
    scratch_.store(bytes_of(text));
    send(kind == "alarm" ? Rank::vital : Rank::outline, frame, message::Remark{player, kind.size()},
         {.arena = scratch_.arena});
    if (kind == "alarm") wait_for_alarm();
}

void Pipeline::alarm(Frame frame) {
    if (!alarms_.repeats(frame, furthest_tick_)) return note(frame, "alarm", {}, "the game reported a desync");
    send(Rank::vital, 0, message::Flush{});
}

void Pipeline::wait_for_alarm() {
    // A disk that has not caught up with the last alarm is not waited for again.
    if (signals_.flushed < alarm_flush_) return;
    (void)flush(waits_ ? std::chrono::milliseconds::max() : alarm_patience);
    alarm_flush_ = flushes_;
}

void Pipeline::watch_float_mode(Frame tick) {
    const FloatMode mode = FloatMode::current();
    if (std::exchange(float_mode_, mode) == mode || float_notes_[mode.number] == most_notes_of_a_float_mode) return;
    ++float_notes_[mode.number];
    note(tick, "float-mode", {}, mode.text());
}

void Pipeline::note_the_time(Frame tick) {
    const auto now = std::chrono::duration_cast<TickClock::Time>(Clock::now().time_since_epoch());
    clock_->run(tick, now, [this](Frame noted, TickClock::Time time) {
        std::array<char, 20> digits{};
        note(noted, clock_note, {},
             {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), time.count()).ptr});
    });
}

void Pipeline::errand(Errand work) {
    auto* run = new Errand(std::move(work));
    if (!send(Rank::vital, 0, message::Errand{run})) delete run;
}

Pipeline::Rank Pipeline::rank_of_state(ByteView state, bool adopted) {
    const bool first = !std::exchange(had_state_, true);
    fit(state.size(), first);
    // No tick leads to these, so a replay could not make up for them.
    return first || adopted ? Rank::vital : Rank::state;
}

void Pipeline::fit(std::size_t size, bool first_state) {
    // Growing costs the game a pause, so after the start it waits until the queue holds only a few messages.
    if (!running() || (!first_state && size < queue_->capacity() / 32) || size > max_state_bytes) return;
    const std::size_t wanted = capacity_for(size);
    if (wanted > queue_->capacity() / 2 * 3) fault_.guard([&] { queue_->grow(wanted); });
}

bool Pipeline::find_room(Rank rank, std::size_t size) {
    static constexpr std::size_t left_for_higher_ranks[] = {2 * mebibyte, mebibyte, mebibyte / 16, 0};
    const std::size_t needed = size + left_for_higher_ranks[static_cast<int>(rank)];
    if (needed > queue_->capacity()) return false;
    while (waits_ && queue_->room() < needed && running()) {
        held_up_ = signals_.short_of_room = true;
        std::this_thread::sleep_for(retry_interval);
        held_up_ = false;
    }

    // Going on as soon as one message fits would shred the track into many small gaps.
    const std::size_t room = queue_->room();
    if (waits_ || room >= queue_->capacity() / 8 * 5) lowest_taken_ = Rank::state;
    if (rank >= lowest_taken_ && room >= needed) return true;
    signals_.short_of_room = true;
    if (rank >= lowest_taken_ && rank != Rank::vital) lowest_taken_ = static_cast<Rank>(static_cast<int>(rank) + 1);
    return false;
}

bool Pipeline::send(Rank rank, Frame frame, const message::Body& body, const Payload& payload) {
    if (!running()) return false;
    if (!find_room(rank, (lost_ ? 2 : 1) * sizeof(Envelope) + payload.size())) {
        dropped_ = true;
        return false;
    }
    if (lost_) put(lost_->first, message::Lost{lost_->last}, {});
    lost_.reset();
    put(frame, body, payload);
    queue_->publish();
    return true;
}

void Pipeline::send_outline(formats::FrameRange frames, const message::Body& body, const Payload& payload) {
    const auto* final = std::get_if<message::Final>(&body);
    if (send(Rank::outline, final ? final->head.frame : frames.first, body, payload)) return;
    if (lost_) frames = {std::min(frames.first, lost_->first), std::max(frames.last, lost_->last)};
    lost_ = frames;
}

void Pipeline::put(Frame frame, const message::Body& body, const Payload& payload) {
    const Envelope envelope = make_envelope(queue_->written(), frame, body, payload);
    queue_->write(std::as_bytes(std::span(&envelope, 1)));
    queue_->write(std::as_bytes(payload.inputs));
    queue_->write(std::as_bytes(payload.records));
    queue_->write(payload.arena);
    queue_->write(payload.state);
}

Status Pipeline::status() const {
    Status fault = fault_.get(dropped_ ? Harm::loss : Harm::none);
    if (!fault || !dropped_) return fault;
    return {Code::limit, name_ +
                             ": the game ran ahead of the disk, so the recording has gaps; set `offline` for a "
                             "run that may wait"};
}

Status Pipeline::flush(std::chrono::milliseconds timeout) {
    const Clock::time_point start = Clock::now();
    const std::uint64_t ticket = ++flushes_;
    bool sent = false;
    while (running() && signals_.flushed < ticket) {
        if (!sent && queue_->room() >= 2 * sizeof(Envelope)) sent = send(Rank::vital, 0, message::Flush{ticket});
        // Compared in milliseconds, as the longest timeout does not fit the clock's unit.
        if (std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - start) >= timeout) {
            return {Code::timed_out, name_ + ": the disk did not take the recording in time; writing goes on"};
        }
        std::this_thread::sleep_for(retry_interval);
    }
    return status();
}

Status Pipeline::close() {
    if (writer_.joinable()) {
        stop_dropping();
        if (lost_) errand([](TrackFile&) {});  // Any message carries the news of a loss.
        signals_.closing = true;
        writer_.join();
    }
    work_.reset();
    queue_.reset();
    queue_file_.reset();
    file_.reset();
    return status();
}

}  // namespace forkpoint::detail
