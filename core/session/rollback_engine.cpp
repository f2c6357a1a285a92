#include "core/session/rollback_engine.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/state/hidden_members.hpp"
#include "core/state/path_list.hpp"

namespace forkpoint::detail {
namespace {

/// Ten minutes at 60 Hz. Each frame of the window keeps a snapshot.
constexpr int max_window = 36'000;

Status check_options(const SessionOptions& options) {
    const auto bad = [](const std::string& what) { return Status{Code::invalid_argument, "SessionOptions: " + what}; };
    if (options.tick_rate <= 0) return bad("tick_rate must be positive");
    if (options.prediction_window < 0 || options.prediction_window > max_window) {
        return bad(fmt::format("prediction_window must be from 0 to {}", max_window));
    }
    if (options.input_delay < 0 || options.input_delay > max_input_delay) {
        return bad(fmt::format("input_delay must be from 0 to {}", max_input_delay));
    }
    if (!(options.hint_seconds >= 0)) return bad("hint_seconds must not be negative");
    for (const Player player : options.local_players) {
        if (std::ranges::count(options.players, player) == 0) {
            return bad(fmt::format("local player {} is not among the players", player));
        }
    }
    return {};
}

/// Lowers a flag again even if the game throws.
class RaisedFlag {
public:
    explicit RaisedFlag(bool& flag) : flag_(flag) { flag_ = true; }
    ~RaisedFlag() { flag_ = false; }
    RaisedFlag(const RaisedFlag&) = delete;
    RaisedFlag& operator=(const RaisedFlag&) = delete;

private:
    bool& flag_;
};

}  // namespace

RollbackEngine::RollbackEngine(std::unique_ptr<Game> game, const SessionOptions& options)
    : fault_(check_options(options)),
      window_(std::clamp(options.prediction_window, 0, max_window)),
      default_delay_(std::clamp(options.input_delay, 0, max_input_delay)),
      simulation_(std::move(game), options.tick_rate),
      info_{.id = new_track_id(),
            .setup = options.setup,
            .environment = hidden_member_entries(*simulation_.schema()),
            .state_schema = simulation_.schema(),
            .input_schema = simulation_.game().input_schema(),
            .seed = options.seed,
            .tick_rate = static_cast<std::uint32_t>(std::max(options.tick_rate, 1)),
            .prediction_window = static_cast<std::uint32_t>(window_),
            .guard = options.guard,
            .rollback = options.rollback,
            .state_complete = true,
            .loadable = true},
      ring_(window_ + 2),
      events_(ring_.size()),
      hints_(options.tick_rate, options.hint_seconds) {
    for (const Player player : options.players) {
        Status joined = join(player, 0, std::ranges::count(options.local_players, player) != 0);
        if (fault_) fault_ = std::move(joined);
    }
}

RollbackEngine::~RollbackEngine() {
    std::exchange(audience_, {}).tell([](Observer& observer) { observer.on_end(); });
}

void RollbackEngine::attach(Observer& observer) {
    audience_.add(observer, started_ ? final_ + 1 : -1);
    if (started_) observer.on_start(info_, final_ + 1);
}

void RollbackEngine::note(const Note& note) {
    audience_.tell([&](Observer& observer) { observer.on_note(note); });
}

void RollbackEngine::evidence(const TrackInfo& info, const std::vector<FrameRecord>& frames) {
    audience_.tell([&](Observer& observer) { observer.on_evidence(info, frames); });
}

const Snapshot* RollbackEngine::snapshot(Frame frame) const {
    if (frame < final_ || frame > frame_) return nullptr;
    const Snapshot& kept = ring_[slot_number(frame)].snapshot;
    return kept.frame == frame ? &kept : nullptr;
}

std::optional<FinalView> RollbackEngine::kept_state(Frame frame) const {
    const Snapshot* kept = started_ ? snapshot(frame) : nullptr;
    if (!kept) return {};
    return FinalView{{.frame = frame, .checksum = kept->checksum}, kept->shared};
}

void RollbackEngine::start() {
    if (started_) return;
    simulation_.seed(info_.seed);
    begin_at(0, Adoption::none);
}

void RollbackEngine::begin_at(Frame first, Adoption adoption) {
    started_ = true;
    frame_ = final_ = first;
    audience_.tell([&](Observer& observer) { observer.on_start(info_, first); });
    save();
    announce_final(adoption);
}

Status RollbackEngine::adopt(Frame frame, ByteView state) {
    if (Status fits = simulation_.check(state); !fits) return fits;
    if (frame < 0 || frame > never / 2 || (started_ && frame <= final_)) {
        return {Code::out_of_order, fmt::format("cannot adopt a state as frame {}: frame {} is final", frame, final_)};
    }
    if (started_) {
        resync_ = {frame, Bytes(state.begin(), state.end())};
        return {};
    }
    simulation_.load_foreign(state);
    roster_.restart_at(frame, simulation_.players(), game().neutral_input());
    begin_at(frame, Adoption::join);
    return {};
}

Status RollbackEngine::step(bool tick) {
    if (!fault_) return fault_;
    if (stepping_) return {Code::out_of_order, "advance() and settle() cannot be called from a tick or a callback"};
    const RaisedFlag stepping(stepping_);
    start();
    catch_up();
    return tick ? next_tick() : Status{};
}

void RollbackEngine::catch_up() {
    bool corrected = false;
    std::optional<LoadView> load;
    for (Frame tick = std::exchange(dirty_, never); tick < frame_ && !load; ++tick) load = recheck(tick, corrected);
    if (load) {
        for (const Frame until = rewind(*load); frame_ < until;) run_tick();
        events_.dispatch();
    } else if (corrected && info_.rollback) {
        ++stats_.rollbacks_avoided;
    }
    finalise();
}

bool RollbackEngine::may_tick() const {
    if (frame_ - final_ < window_) return true;
    // With no window at all, a tick may still run if it is final at once.
    return frame_ == final_ && frame_ < std::min(roster_.first_unconfirmed(), hold_);
}

Status RollbackEngine::next_tick() {
    for (const Seat& seat : roster_.seats()) {
        if (seat.local && seat.plays(frame_) && !seat.inputs.has(frame_)) {
            return {Code::out_of_order, fmt::format("player {} is local and has no input for frame {}: call "
                                                    "queue_input() before advance()",
                                                    seat.player, frame_)};
        }
    }
    if (!may_tick()) {
        ++stats_.stalls;
        return {Code::stalled, fmt::format("stalled at frame {}: tick {} is not confirmed yet, and the prediction "
                                           "window is {} frames",
                                           frame_, final_, window_)};
    }
    run_tick(watch());
    events_.dispatch();
    if (sync_test_) sync_test_round();
    finalise();
    return fault_;
}

std::optional<LoadView> RollbackEngine::recheck(Frame tick, bool& corrected) {
    Slot& ran = slot(tick);
    PassLog& now = scratch_log_;
    now.reset(tick);
    roster_.gather(tick, game(), now);
    if (info_.rollback) {
        const auto [was, is] =
            std::ranges::mismatch(ran.checked.inputs, now.inputs, {}, &RawInput::player, &RawInput::player);
        const Player before = was == ran.checked.inputs.end() ? shared_input : was->player;
        const Player after = is == now.inputs.end() ? shared_input : is->player;
        if (before != after)
            return LoadView{.frame = tick, .cause = LoadCause::roster, .player = std::min(before, after)};
        if (const StoredQuery* query = first_changed_answer(ran, now)) {
            return LoadView{.frame = tick, .cause = LoadCause::query, .player = query->player, .site = query->site};
        }
    }
    corrected = corrected || ran.checked.arena != now.arena;
    ran.checked = now;
    return {};
}

const StoredQuery* RollbackEngine::first_changed_answer(const Slot& ran, const PassLog& inputs) {
    const auto input_of = [](const PassLog& log, Player player) {
        return std::ranges::lower_bound(log.inputs, player, {}, &RawInput::player)->data.in(log.arena);
    };
    for (const StoredQuery& query : ran.queries) {
        ByteView answer = input_of(inputs, query.player);
        if (std::ranges::equal(answer, input_of(ran.checked, query.player))) continue;
        if (query.ask) {
            answer_encoder_.fill(answer_, nullptr,
                                 [&] { query.ask(query.stored.in(ran.pass.arena), answer, answer_encoder_); });
            answer = answer_;
        }
        if (!std::ranges::equal(answer, query.answer.in(ran.pass.arena))) return &query;
    }
    return nullptr;
}

Frame RollbackEngine::rewind(LoadView load) {
    const std::string written = watch();
    load.slot = slot_number(load.frame);
    load.from = std::exchange(frame_, load.frame);
    load.outside_write = written;
    simulation_.load(slot(frame_).snapshot);
    hints_.rewind(frame_);
    audience_.tell(frame_, [&](Observer& observer) { observer.on_load(load); });
    if (const Frame depth = load.from - load.frame; depth > 0) {
        ++stats_.rollbacks;
        stats_.last_rollback = depth;
        stats_.longest_rollback = std::max(stats_.longest_rollback, depth);
        stats_.resimulated_ticks += depth;
    }
    return load.from;
}

void RollbackEngine::run_tick(std::string_view outside_write) {
    Slot& now = slot(frame_);
    now.checked.reset(frame_);
    roster_.gather(frame_, game(), now.checked);
    now.pass = now.checked;
    now.pass.outside_write = now.pass.store(bytes_of(outside_write));
    simulation_.run(now.pass, now.queries);
    const PassView pass = now.pass.view();
    events_.take(pass);
    hints_.take(pass);
    audience_.tell(frame_, [&](Observer& observer) { observer.on_pass(pass); });
    ++frame_;
    save();
}

void RollbackEngine::save() {
    simulation_.save(frame_, slot(frame_).snapshot);
    audience_.tell(frame_, [&](Observer& observer) { observer.on_save(frame_, slot_number(frame_)); });
}

void RollbackEngine::finalise() {
    // The sync test's next rollback must still find its state.
    const Frame newest = sync_test_ ? frame_ + 1 - sync_test_->distance : frame_;
    while (final_ < std::min({newest, roster_.first_unconfirmed(), dirty_, hold_})) {
        events_.settle(final_++);
        if (resync_ && resync_->frame == final_) {
            resync();
        } else {
            announce_final(Adoption::none);
        }
        roster_.forget_before(final_);
        hints_.forget(final_);
    }
    events_.dispatch();
}

void RollbackEngine::announce_final(Adoption adoption) {
    const Snapshot& state = slot(final_).snapshot;
    if (audience_.empty() && !on_final) return;
    FinalView view{{final_, true, adoption, hash_bytes(state.shared), state.checksum}, state.shared};
    if (final_ > 0 && adoption != Adoption::join) view.inputs = slot(final_ - 1).checked.inputs_view();
    audience_.tell_final(view);
    if (on_final) on_final(final_, *view.head.hash);
}

void RollbackEngine::resync() {
    // Our own state is loaded first, so that local members are rewound too.
    const Frame until = rewind({.frame = final_, .cause = LoadCause::adoption});
    simulation_.load_foreign(std::exchange(resync_, {})->state);
    save();
    announce_final(Adoption::resync);
    while (frame_ < until) run_tick();
}

std::string RollbackEngine::watch() {
    if (!info_.guard) return {};
    std::vector<FieldDiff> fields = simulation_.changes_since(slot(frame_).snapshot);
    if (fields.empty()) return {};
    ++stats_.outside_writes;
    if (on_outside_write) on_outside_write(frame_, fields);
    std::string paths = list_paths(fields);
    if (sync_test_) fail_sync_test({frame_, std::move(fields), true});
    return paths;
}

}  // namespace forkpoint::detail
