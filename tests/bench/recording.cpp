// What recording costs while the game runs.

#include <fmt/format.h>

#include <forkpoint/detail/engine.hpp>
#include <numeric>
#include <thread>

#include "formats/json/state_text.hpp"
#include "samples/common/support.hpp"
#include "tests/bench/baselines.hpp"

namespace forkpoint::bench {
namespace {

struct Cost {
    double mean = 0;
    double tail = 0;  ///< The 99.9th percentile.
};

/// Times whatever observes a session between its two halves. The time of reading the clock is included.
class Stopwatch {
public:
    explicit Stopwatch(SessionBase& session) : engine_(detail::engine_of(session)) { engine_.attach(before_); }
    ~Stopwatch() {
        engine_.detach(before_);
        engine_.detach(after_);
    }
    Stopwatch(const Stopwatch&) = delete;
    Stopwatch& operator=(const Stopwatch&) = delete;

    /// Call it once the subject is attached.
    void close() { engine_.attach(after_); }

    /// A pass is charged with all calls from its own up to the next pass's.
    Cost cost() const {
        return {std::reduce(passes_.begin(), passes_.end()) / static_cast<double>(passes_.size()),
                percentile(passes_, 0.999)};
    }

private:
    struct Half : detail::Observer {
        Half(Stopwatch& owner, bool is_first) : watch(owner), first(is_first) {}
        void on_save(Frame /*frame*/, std::uint32_t /*slot*/) override { click(); }
        void on_load(const detail::LoadView& /*load*/) override { click(); }
        void on_final(const detail::FinalView& /*state*/) override { click(); }
        void on_pass(const detail::PassView& /*pass*/) override {
            if (first) watch.passes_.push_back(0);
            click();
        }
        void click() {
            if (first) {
                watch.start_ = Clock::now();
            } else if (const double seconds = seconds_since(watch.start_); !watch.passes_.empty()) {
                watch.passes_.back() += seconds;
            }
        }
        Stopwatch& watch;
        bool first;
    };

    detail::Engine& engine_;
    Half before_{*this, true};
    Half after_{*this, false};
    Clock::time_point start_;
    std::vector<double> passes_;
};

/// Plays at 60 Hz, and gives the cost of what `attach` puts on peer A.
template <class Peer, class Rules, class Attach>
Cost paced(const Rules& rules, int seconds, Attach attach) {
    Peer a(rules, 0);
    Peer b(rules, 1);
    Stopwatch watch(a.session);
    const auto subject = attach(a);
    watch.close();
    samples::Duel duel(a.session, b.session, samples::duel_link());
    auto due = Clock::now();
    for (int frame = 0; frame < 60 * seconds; ++frame) {
        std::this_thread::sleep_until(due += std::chrono::microseconds(16'667));
        samples::require(duel.step());
    }
    if constexpr (requires { subject->close(); }) {
        samples::require(subject->close());
    } else {
        detail::engine_of(a.session).detach(*subject);
    }
    return watch.cost();
}

template <class Observer, class... Args>
std::unique_ptr<Observer> attached(SessionBase& session, Args&&... args) {
    auto observer = std::make_unique<Observer>(std::forward<Args>(args)...);
    detail::engine_of(session).attach(*observer);
    return observer;
}

/// How many times faster than real time two peers play, with A recorded into `file` unless that is empty.
double speed_of(const swarm::Rules& rules, Frame frames, const std::filesystem::path& file) {
    swarm::Peer a(rules, 0);
    swarm::Peer b(rules, 1);
    std::optional<Recorder> recorder;
    if (!file.empty()) recorder.emplace(a.session, file, RecorderOptions{.offline = true, .overwrite = true});
    samples::Duel duel(a.session, b.session, samples::duel_link());
    const auto start = Clock::now();
    for (Frame frame = 0; frame < frames; ++frame) samples::require(duel.step());
    if (recorder) samples::require(recorder->close());
    return static_cast<double>(frames) / 60 / seconds_since(start);
}

/// The median time to store a JSON state that is an array of so many objects.
double json_state_seconds(int objects) {
    std::string text = "[";
    for (int id = 0; id < objects; ++id) text += fmt::format(R"({}{{"id":{},"x":0.5}})", id == 0 ? "" : ",", id);
    text += ']';
    detail::Encoder encoder;
    Bytes state;
    Bytes numbers;
    std::vector<double> times;
    for (int round = 0; round < 21; ++round) {
        const Clock::time_point start = Clock::now();
        const Status stored = formats::json::encode_text(text, encoder, state, numbers);
        times.push_back(seconds_since(start));
        if (!stored) throw std::runtime_error(stored.message());
    }
    return percentile(times, 0.5);
}

}  // namespace

void measure_game_thread(const std::filesystem::path& folder) {
    const auto recorder = [&](auto& peer) {
        return std::make_unique<Recorder>(peer.session, folder / "A.fprec", RecorderOptions{.overwrite = true});
    };
    const auto naive = [&](auto& peer) {
        std::filesystem::remove(folder / "naive.sqlite");
        return attached<NaiveLog>(peer.session, folder / "naive.sqlite", [&peer] { return json_of(peer.world); });
    };
    const auto ring = [](swarm::Peer& peer) { return attached<RingCopy>(peer.session, peer.world); };
    const auto against = [](const char* name, double baseline, double ours) {
        return baseline > 2 * ours ? fmt::format("{} {}: {:.0f}x less", name, time_text(baseline), baseline / ours)
                                   : fmt::format("{} {}: {:.2f}x", name, time_text(baseline), ours / baseline);
    };

    const Cost ours = paced<swarm::Peer>(swarm::Rules{}, 45, recorder);
    const Cost copy = paced<swarm::Peer>(swarm::Rules{}, 45, ring);
    const Cost dump = paced<swarm::Peer>(swarm::Rules{}, 5, naive);
    row("swarm, mean a pass", time_text(ours.mean),
        against("memcpy", copy.mean, ours.mean) + "; " + against("naive", dump.mean, ours.mean));
    row("swarm, 99.9th percentile", time_text(ours.tail), against("memcpy", copy.tail, ours.tail));
    const Cost large = paced<swarm::Peer>(swarm::Rules{.units = 20'000}, 10, recorder);
    row("swarm of 20,000 units, mean a pass", time_text(large.mean), against("2,000 units", ours.mean, large.mean));

    const Cost coins = paced<coin_chase::Peer>(coin_chase::Rules{}, 30, recorder);
    const Cost coins_dump = paced<coin_chase::Peer>(coin_chase::Rules{}, 15, naive);
    row("coin chase, mean a pass", time_text(coins.mean), against("naive", coins_dump.mean, coins.mean));
    row("coin chase, 99.9th percentile", time_text(coins.tail), against("naive", coins_dump.tail, coins.tail));
}

void measure_writer(const std::filesystem::path& folder) {
    const double recorded = speed_of({}, 36'000, folder / "A.fprec");
    row("swarm recorded, against real time", fmt::format("{:.0f}x", recorded),
        fmt::format("not recorded {:.0f}x", speed_of({}, 36'000, {})));
    const double large = speed_of({.units = 20'000}, 6'000, folder / "A.fprec");
    row("swarm of 20,000 units recorded", fmt::format("{:.1f}x", large),
        fmt::format("{:.1f} times the time of 2,000 units", recorded / large));
    const double json = json_state_seconds(32'000);
    row("JSON state of 32,000 objects stored", time_text(json),
        fmt::format("{:.1f} times the time of 3,200", json / json_state_seconds(3'200)));
}

}  // namespace forkpoint::bench
