#include "samples/maze/command_line.hpp"

#include "samples/common/command_line.hpp"

namespace maze {
namespace {

constexpr const char* examples = R"(Examples:
  maze                                 play against a bot behind a bad link
  maze --headless --frames 600 --stray-draw 200 --record out
  forkpoint diff out/A.fprec out/B.fprec
  maze --listen 0.0.0.0:7777           open a match on the network, and
  maze --join 192.168.1.20:7777        join it from another machine
  maze --room NAME --key TEXT --tracker wss://HOST --stun HOST:PORT
                                       meet across the internet)";

constexpr forkpoint::Frame most_frames = 1'000'000'000;

using samples::CommandLine;

/// Options that Settings holds in another form.
struct Given {
    std::string bot = "early";
    std::int64_t latency_ms = 0;
    std::int64_t jitter_ms = 0;
    std::int64_t timeout_ms = 0;
    int loss_percent = 0;
};

void add_milliseconds(CommandLine& app, const std::string& name, std::int64_t& value, int least, int most,
                      const std::string& help) {
    app.number(name, value, help + " (default " + std::to_string(value) + ")").range(least, most).option_text("MS");
}

void add_game_options(CommandLine& app, Settings& settings, Given& given) {
    app.group("Game");
    app.number("--players", settings.players, "1 to 4; on the network, how many to wait for, up to 8 (default 2)")
        .range(1, max_players)
        .option_text("N");
    app.number("--humans", settings.humans, "How many are at this keyboard (default 1)")
        .range(0, max_local_players)
        .option_text("N");
    app.text("--bot", given.bot, "How bots play: early (default) or random")
        .one_of({"early", "random"})
        .option_text("KIND");
    app.number("--seed", settings.seed,
               "For ghosts, bots and the simulated link (default 1); a joiner takes the host's")
        .option_text("S");

    app.flag("--headless", settings.headless, "Bots only, with no window").excludes("--humans").option_text(" ");
    app.number("--frames", settings.frames, "Headless, stop at state N (default 3600; on the network, at Ctrl+C)")
        .range(1, most_frames)
        .option_text("N")
        .needs("--headless");
}

void add_debugging_options(CommandLine& app, Settings& settings) {
    app.group("Debugging");
    app.text("--record", settings.record, "Write DIR/A.fprec, DIR/B.fprec...").option_text("DIR");
    app.flag("--light", settings.light, "Record detail only around a desync").needs("--record").option_text(" ");
    app.flag("--force", settings.force, "Replace existing recordings").needs("--record").option_text(" ");
    app.flag("--raw-input", settings.rules.raw_input, "Read whole inputs instead of asking queries");
    app.number("--stray-draw", settings.rules.stray_draw, "Plant a desync on B; on the network, on this peer")
        .range(0, most_frames)
        .option_text("TICK");
    app.flag("--sync-test", settings.sync_test, "One peer that rolls back after every tick; exits 1 on a fault")
        .excludes("--stray-draw")
        .option_text(" ");
}

void add_link_options(CommandLine& app, Given& given) {
    app.group("Simulated link");
    add_milliseconds(app, "--latency", given.latency_ms, 0, worst_latency_ms, "One way");
    add_milliseconds(app, "--jitter", given.jitter_ms, 0, worst_jitter_ms, "Up to this much more");
    app.number("--loss", given.loss_percent, "Messages that have to be sent again (default 0)")
        .range(0, worst_loss_percent)
        .option_text("PERCENT");
}

void add_network_options(CommandLine& app, NetworkSettings& network, Given& given) {
    app.group("Network (WebRTC with a ws:// or wss:// tracker; otherwise UDP, not encrypted)");
    const auto add_text = [&app](const char* name, std::string& value, const char* kind, const char* help) {
        return app.text(name, value, help).not_empty().option_text(kind);
    };
    add_text("--listen", network.listen, "HOST:PORT", "Open a match here; with --join or --room, just our address");
    add_text("--join", network.join, "HOST:PORT", "Join the match of any of its players");
    samples::Option room = add_text("--room", network.room, "NAME", "Join or open a match by name, through --tracker");
    app.texts("--tracker", network.trackers, "WebTorrent trackers that you may use, or one on UDP as HOST:PORT")
        .not_empty()
        .option_text("URL")
        .needs("--room");
    add_text("--stun", network.stun, "HOST:PORT", "A STUN server, to get through NAT");
    app.texts("--turn", network.turn, "A relay for when that fails: turn:USER:PASSWORD@HOST:PORT")
        .not_empty()
        .option_text("URL");
    room.excludes("--join").needs("--tracker");
    add_text("--key", network.key, "TEXT", "Refuse players who do not give the same");
    app.flag("--resync", network.resync, "After a desync, take over the majority's state (the host decides)");
    add_milliseconds(app, "--timeout", given.timeout_ms, 100, 3'600'000, "Drop a peer that is silent for this long");
}

void refuse_options(const CommandLine& app, std::initializer_list<const char*> names, const char* why) {
    for (const char* name : names) {
        if (app.given(name)) CommandLine::refuse(name, why);
    }
}

/// What cannot be said about one option alone.
void check_together(const CommandLine& app, const Settings& settings) {
    if (!settings.network.over_webrtc()) {
        refuse_options(app, {"--stun", "--turn"}, "needs --room and a --tracker on ws:// or wss://");
        if (settings.network.trackers.size() > 1)
            CommandLine::refuse("--tracker", "several must all be ws:// or wss://");
    }
    if (settings.network.wanted()) {
        if (settings.humans > 1) CommandLine::refuse("--humans", "on the network a process has one player");
        return refuse_options(app, {"--sync-test", "--latency", "--jitter", "--loss"}, "is not for the network");
    }
    refuse_options(app, {"--key", "--resync", "--timeout"}, "needs --listen, --join or --room");
    if (settings.players > max_local_players) {
        CommandLine::refuse("--players", "more than 4 can play only on the network");
    }
    if (settings.humans > settings.players) CommandLine::refuse("--humans", "must not be more than --players");
}

}  // namespace

std::variant<Settings, int> parse_command_line(int argc, char** argv) {
    Settings settings{.humans = 1};
    Given given{.latency_ms = settings.link.latency.count(),
                .jitter_ms = settings.link.jitter.count(),
                .timeout_ms = settings.network.timeout.count()};
    CommandLine app("maze", "Fireflies, dew and ghosts: a small game on Forkpoint's rollback session.", examples);
    add_game_options(app, settings, given);
    add_debugging_options(app, settings);
    add_link_options(app, given);
    add_network_options(app, settings.network, given);
    const auto check = [&] {
        if (settings.headless) settings.humans = 0;
        check_together(app, settings);
    };
    if (const std::optional<int> code = app.parse(argc, argv, check)) return *code;
    settings.bot = given.bot == "early" ? BotKind::early : BotKind::random;
    settings.link.latency = std::chrono::milliseconds(given.latency_ms);
    settings.link.jitter = std::chrono::milliseconds(given.jitter_ms);
    settings.link.loss = given.loss_percent / 100.0;
    settings.network.timeout = std::chrono::milliseconds(given.timeout_ms);
    settings.link.seed = forkpoint::hash(settings.seed);
    return settings;
}

}  // namespace maze
