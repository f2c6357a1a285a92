#include "samples/maze/command_line.hpp"

#include "samples/common/command_line.hpp"

namespace maze {
namespace {

constexpr const char* examples = R"(Examples:
  maze                                 play against a bot behind a bad link
  maze --headless --frames 600 --stray-draw 200 --record out
  forkpoint diff out/A.fprec out/B.fprec
  maze --listen 0.0.0.0:7777           open a match on the network, and
  maze --join 192.168.1.20:7777        join it from another machine)";

constexpr forkpoint::Frame most_frames = 1'000'000'000;

CLI::Option* add_milliseconds(CLI::App& app, const std::string& name, std::chrono::milliseconds& value, int least,
                              int most, const std::string& help) {
    const auto store = [&value](int count) { value = std::chrono::milliseconds(count); };
    return app.add_option_function<int>(name, store, help + " (default " + std::to_string(value.count()) + ")")
        ->transform(samples::decimal_or_hex())
        ->check(CLI::Range(least, most))
        ->option_text("MS");
}

void add_game_options(CLI::App& app, Settings& settings) {
    app.option_defaults()->group("Game");
    app.add_option("--players", settings.players, "1 to 4; on the network, how many to wait for, up to 8 (default 2)")
        ->transform(samples::decimal_or_hex())
        ->check(CLI::Range(1, max_players))
        ->option_text("N");
    auto* humans = app.add_option("--humans", settings.humans, "How many are at this keyboard (default 1)")
                       ->transform(samples::decimal_or_hex())
                       ->check(CLI::Range(0, max_local_players))
                       ->option_text("N");
    const auto store_bot = [&settings](const std::string& name) {
        settings.bot = name == "early" ? BotKind::early : BotKind::random;
    };
    app.add_option_function<std::string>("--bot", store_bot, "How bots play: early (default) or random")
        ->check(CLI::IsMember({"early", "random"}))
        ->option_text("KIND");
    app.add_option("--seed", settings.seed, "For ghosts, bots and the simulated link (default 1)")
        ->transform(samples::decimal_or_hex())
        ->option_text("S");
    auto* headless =
        app.add_flag("--headless", settings.headless, "Bots only, with no window")->excludes(humans)->option_text(" ");
    app.add_option("--frames", settings.frames, "Headless, stop at state N (default 3600; on the network, at Ctrl+C)")
        ->transform(samples::decimal_or_hex())
        ->check(CLI::Range(forkpoint::Frame{1}, most_frames))
        ->option_text("N")
        ->needs(headless);
}

void add_debugging_options(CLI::App& app, Settings& settings) {
    app.option_defaults()->group("Debugging");
    auto* record = app.add_option("--record", settings.record, "Write DIR/A.fprec, DIR/B.fprec...")->option_text("DIR");
    app.add_flag("--light", settings.light, "Record detail only around a desync")->needs(record)->option_text(" ");
    app.add_flag("--force", settings.force, "Replace existing recordings")->needs(record)->option_text(" ");
    app.add_flag("--raw-input", settings.rules.raw_input, "Read whole inputs instead of asking queries");
    app.add_option("--stray-draw", settings.rules.stray_draw, "Plant a desync on B; on the network, on this peer")
        ->transform(samples::decimal_or_hex())
        ->check(CLI::Range(forkpoint::Frame{0}, most_frames))
        ->option_text("TICK");
    app.add_flag("--sync-test", settings.sync_test, "One peer that rolls back after every tick; exits 1 on a fault")
        ->excludes("--stray-draw")
        ->option_text(" ");
}

void add_link_options(CLI::App& app, forkpoint::LinkOptions& link) {
    app.option_defaults()->group("Simulated link");
    add_milliseconds(app, "--latency", link.latency, 0, worst_latency_ms, "One way");
    add_milliseconds(app, "--jitter", link.jitter, 0, worst_jitter_ms, "Up to this much more");
    const auto store_loss = [&link](int percent) { link.loss = percent / 100.0; };
    app.add_option_function<int>("--loss", store_loss, "Messages that have to be sent again (default 0)")
        ->transform(samples::decimal_or_hex())
        ->check(CLI::Range(0, worst_loss_percent))
        ->option_text("PERCENT");
}

void add_network_options(CLI::App& app, NetworkSettings& network) {
    app.option_defaults()->group("Network (UDP, not encrypted)");
    const auto add_text = [&app](const char* name, std::string& value, const char* kind, const char* help) {
        const auto not_empty = [](const std::string& text) { return text.empty() ? "must not be empty" : ""; };
        return app.add_option(name, value, help)->check(not_empty)->option_text(kind);
    };
    add_text("--listen", network.listen, "HOST:PORT", "Open a match here; with --join or --room, just our address");
    auto* join = add_text("--join", network.join, "HOST:PORT", "Join the match of any of its players");
    auto* room = add_text("--room", network.room, "NAME", "Join or open a match by name, through --tracker");
    auto* tracker = add_text("--tracker", network.tracker, "HOST:PORT", "A BitTorrent UDP tracker that you may use");
    room->excludes(join)->needs(tracker);
    tracker->needs(room);
    add_text("--key", network.key, "TEXT", "Refuse players who do not give the same");
    app.add_flag("--resync", network.resync, "After a desync, take over the majority's state (the host decides)");
    add_milliseconds(app, "--timeout", network.timeout, 100, 3'600'000, "Drop a peer that is silent for this long");
}

void refuse_options(const CLI::App& app, std::initializer_list<const char*> names, const char* why) {
    for (const char* name : names) {
        if (app.count(name) > 0) throw CLI::ValidationError(name, why);
    }
}

/// What CLI11 cannot say about one option alone.
void check_together(const CLI::App& app, const Settings& settings) {
    if (settings.network.wanted()) {
        if (settings.humans > 1) throw CLI::ValidationError("--humans", "on the network a process has one player");
        return refuse_options(app, {"--sync-test", "--latency", "--jitter", "--loss"}, "is not for the network");
    }
    refuse_options(app, {"--key", "--resync", "--timeout"}, "needs --listen, --join or --room");
    if (settings.players > max_local_players) {
        throw CLI::ValidationError("--players", "more than 4 can play only on the network");
    }
    if (settings.humans > settings.players) throw CLI::ValidationError("--humans", "must not be more than --players");
}

}  // namespace

std::variant<Settings, int> parse_command_line(int argc, char** argv) {
    Settings settings{.humans = 1};
    CLI::App app("Fireflies, dew and ghosts: a small game on Forkpoint's rollback session.", "maze");
    app.footer(examples);
    add_game_options(app, settings);
    add_debugging_options(app, settings);
    add_link_options(app, settings.link);
    add_network_options(app, settings.network);
    app.option_defaults()->group("Options");
    app.final_callback([&] {
        if (settings.headless) settings.humans = 0;
        check_together(app, settings);
    });
    if (const std::optional<int> code = samples::parse_arguments(app, argc, argv)) return *code;
    settings.link.seed = forkpoint::hash(settings.seed);
    return settings;
}

}  // namespace maze
