#include "samples/maze/match/peer.hpp"

#include <algorithm>
#include <charconv>
#include <forkpoint/replay.hpp>
#include <forkpoint/sync_test.hpp>

namespace maze {
namespace {

using Options = std::map<std::string, std::string>;

// A recording's options hold what the tick depends on. Bots are not among that: their inputs are recorded.

Options options_of(const Rules& rules) {
    Options options{{"input", rules.raw_input ? "raw" : "queries"}};
    if (rules.stray_draw) options["stray_draw"] = std::to_string(*rules.stray_draw);
    return options;
}

std::optional<Rules> rules_of(const Options& options) {
    Rules rules;
    if (const auto input = options.find("input"); input != options.end()) rules.raw_input = input->second == "raw";
    if (const auto stray = options.find("stray_draw"); stray != options.end()) {
        const std::string& text = stray->second;
        std::from_chars(text.data(), text.data() + text.size(), rules.stray_draw.emplace());
    }
    // Whatever was not understood does not come back the same.
    if (options_of(rules) != options) return {};
    return rules;
}

std::unique_ptr<Session> make_session(World& world, const Settings& settings, const Seat& seat) {
    const forkpoint::SessionOptions options = session_options_of(settings, seat);
    const auto run_tick = [rules = settings.rules](World& state, forkpoint::Tick<Input>& t) { tick(state, t, rules); };
    if (settings.sync_test) return std::make_unique<forkpoint::SyncTest<World, Input>>(world, run_tick, options);
    return std::make_unique<Session>(world, run_tick, options);
}

std::filesystem::path recording_of(const Settings& settings, const std::string& name) {
    return settings.record / (name + ".fprec");
}

}  // namespace

forkpoint::SessionOptions session_options_of(const Settings& settings, const Seat& seat) {
    return {
        .setup = {.game = game_name,
                  .peer = seat.name,
                  .match_id = seat.match_id,
                  .game_version = std::string(forkpoint::version()),
                  .content = {{"layout", layout_digest()}},
                  .options = options_of(settings.rules)},
        .players = seat.players,
        .local_players = seat.local_players,
        .tick_rate = tick_rate,
        .prediction_window = tick_rate / 2,
        .guard = true,  // The state is small, so catching writes between ticks costs next to nothing.
        .seed = settings.seed,
    };
}

Peer::Peer(Settings settings, const Seat& seat)
    : settings_(std::move(settings)), session_(make_session(world_, settings_, seat)) {}

Input Peer::sample(forkpoint::Player player) {
    const auto& local = session_->local_players();
    const auto place = std::ranges::find(local, player) - local.begin();
    if (place < settings_.humans) return sticks_.at(place);
    Bot& bot = bots_.try_emplace(player, settings_.bot, settings_.seed * max_players + player).first->second;
    return bot.play(world_, player);
}

forkpoint::Status Peer::step(const std::vector<forkpoint::Player>& players) {
    for (const forkpoint::Player player : players) {
        if (auto queued = session_->queue_input(player, sample(player)); !queued) return queued;
    }
    return session_->advance();
}

forkpoint::Status Peer::record_as(const std::string& name) {
    if (settings_.record.empty()) return {};
    if (auto status = may_record(settings_, name); !status) return status;
    std::error_code error;
    std::filesystem::create_directories(settings_.record, error);
    if (error) return {forkpoint::Code::io, "cannot record into " + settings_.record.string() + ": " + error.message()};

    const forkpoint::RecorderOptions options{
        .mode = settings_.light ? forkpoint::RecordMode::light : forkpoint::RecordMode::full,
        // With nobody waiting for the next frame, it is better to wait for the disk than to leave a gap.
        .offline = settings_.headless && !settings_.network.wanted(),
        .overwrite = settings_.force,
    };
    recorder_ = std::make_unique<forkpoint::Recorder>(*session_, recording_of(settings_, name), options);
    recording_ = recorder_->path();
    return recorder_->status();
}

forkpoint::Status may_record(const Settings& settings, const std::string& name) {
    const std::filesystem::path file = recording_of(settings, name);
    std::error_code ignored;
    if (settings.record.empty() || settings.force || !std::filesystem::exists(file, ignored)) return {};
    return {forkpoint::Code::already_exists, file.string() + " already exists; pass --force to replace it"};
}

void replay(forkpoint::Replay& replay) {
    const std::optional<Rules> rules = rules_of(replay.setup().options);
    if (!rules) return replay.refuse("the recording has options that this maze does not know");
    Peer peer({.rules = *rules}, {.players = replay.players(), .local_players = replay.local_players()});
    replay.run(peer.session());
}

}  // namespace maze
