#include <forkpoint/recorder.hpp>
#include <forkpoint/simulated_link.hpp>
#include <list>
#include <set>

#include "formats/open/open.hpp"
#include "inspector/compare/compare.hpp"
#include "tests/core/session/toy.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::toy {
namespace {

using std::chrono::milliseconds;

constexpr Frame match_frames = 90;

/// Everything that a peer's player could observe, once it is final.
struct Witness : Peer {
    using Dust = std::multiset<std::pair<Frame, int>>;

    explicit Witness(const SessionOptions& options) : Peer(options, {.walk = 2}) {
        session.on_final([this](Frame frame, std::uint64_t hash) {
            EXPECT_EQ(frame, std::ssize(hashes));
            hashes.push_back(hash);
        });
        const auto heard = [this](const Event<int>& e) { EXPECT_TRUE(live.emplace(e.handle, e).second); };
        const auto cancelled = [this](const Event<int>& e) {
            EXPECT_EQ(live.erase(e.handle), 1U);
            ++cancellations;
        };
        session.events().subscribe<int>("dust", {heard, cancelled});
        session.events().subscribe<int>(
            "dust",
            {.heard = [this](const Event<int>& e) { final_dust.emplace(e.frame, e.data); }, .final_only = true});
    }

    Dust surviving_dust() const {
        Dust dust;
        for (const auto& [handle, event] : live) dust.emplace(event.frame, event.data);
        return dust;
    }
    std::vector<std::optional<Pose>> samples(Player players) const {
        std::vector<std::optional<Pose>> poses;
        for (Player player = 0; player < players; ++player) {
            for (int quarter = 4 * (match_frames - 55); quarter < 4 * (match_frames + 20); ++quarter) {
                poses.push_back(session.hints().sample<Pose>({"pawn", player}, quarter / 240.0));
            }
        }
        return poses;
    }

    std::vector<std::uint64_t> hashes;
    std::map<std::uint64_t, Event<int>> live;
    Dust final_dust;
    int cancellations = 0;
};

/// A random match: each player on a peer of their own, with random windows, delays, arrivals, joins and leaves.
class RandomMatch {
public:
    explicit RandomMatch(std::uint64_t seed)
        : random_(hash(seed)),
          players_(1 + static_cast<Player>(random_.below(5))),
          link_({milliseconds(random_.below(120)), milliseconds(random_.below(120)), 0.1, true, true, seed}) {
        for (Player player = 0; player < players_; ++player) {
            const Frame joins = player > 0 && random_.below(3) == 0 ? draw(40) : 0;
            spans_.emplace_back(joins, player > 0 && random_.below(3) == 0 ? joins + draw(40) : match_frames);
        }
        for (Player player = 0; player < players_; ++player) {
            Witness& peer = peers.emplace_back(SessionOptions{.setup = {.game = "toy", .peer = std::to_string(player)},
                                                              .prediction_window = draw(20),
                                                              .input_delay = draw(4),
                                                              .guard = true});
            seat(peer.session, player);
            peer.session.on_local_input([this](Player from, Frame frame, const Pad& pad) { send({from, frame, pad}); });
        }
    }

    void play() {
        std::vector<Pad> held(players_);
        const auto playing = [](const Witness& peer) { return peer.session.final_frame() < match_frames; };
        for (; std::ranges::any_of(peers, playing); now_ += milliseconds(16)) {
            ASSERT_LT(now_, milliseconds(600'000)) << "the match is stuck";
            Player player = 0;
            for (Witness& peer : peers) {
                Pad& pad = held[player];
                if (draw(4) == 0) pad = {std::uint8_t(draw(3)), draw(3) == 0, std::uint8_t(draw(9))};
                step(peer.session, player++, pad);
            }
        }
    }

    /// A run that knows every input up front.
    void play_knowing_all(Witness& witness) const {
        seat(witness.session, players_);
        for (const Message& sent : sent_) ASSERT_TRUE(witness.session.confirm_input(sent.player, sent.frame, sent.pad));
        idle(witness.session, match_frames);
    }

    Player players() const { return players_; }
    std::list<Witness> peers;

private:
    struct Message {
        Player player;
        Frame frame;
        Pad pad;
    };

    int draw(int bound) { return static_cast<int>(random_.below(bound)); }

    void seat(SessionBase& session, Player local) const {
        for (Player player = 0; player < players_; ++player) {
            ASSERT_TRUE(session.join(player, spans_[player].first, player == local));
            ASSERT_TRUE(session.leave(player, spans_[player].second));
        }
    }

    void send(const Message& message) {
        EXPECT_EQ(message.frame, spans_[message.player].first + sent_count_[message.player]++);
        sent_.push_back(message);
        for (Player to = 0; to < players_; ++to) {
            const int copies = to == message.player ? 0 : 1 + draw(2);
            for (int i = 0; i < copies; ++i) link_.send(message.player, to, message, now_);
        }
    }

    void step(Session<World, Pad>& session, Player player, const Pad& pad) {
        while (const auto message = link_.receive(player, now_)) {
            const Status status = session.confirm_input(message->player, message->frame, message->pad);
            ASSERT_TRUE(status || session.is_final(spans_[message->player].second)) << status.message();
        }
        if (!session.local_players().empty()) {
            if (draw(20) == 0) {
                ASSERT_TRUE(session.set_input_delay(player, draw(6)));
            }
            ASSERT_TRUE(session.queue_input(player, pad));
        }
        const Status status = session.frame() < match_frames ? session.advance() : session.settle();
        ASSERT_TRUE(status || status.code() == Code::stalled) << status.message();
    }

    XorShift random_;
    Player players_;
    SimulatedLink<Message> link_;
    std::vector<std::pair<Frame, Frame>> spans_;
    std::vector<Message> sent_;
    std::map<Player, Frame> sent_count_;
    milliseconds now_{0};
};

TEST(SessionProperty, StatesEventsAndHintsEqualThoseOfARunThatKnewAllInputs) {
    SessionStats total;
    int cancellations = 0;
    for (std::uint64_t seed = 1; seed <= 60; ++seed) {
        SCOPED_TRACE(seed);
        RandomMatch match(seed);
        ASSERT_NO_FATAL_FAILURE(match.play());
        Witness truth({});
        ASSERT_NO_FATAL_FAILURE(match.play_knowing_all(truth));
        ASSERT_EQ(truth.session.stats().rollbacks, 0);
        ASSERT_EQ(std::ssize(truth.hashes), match_frames + 1);
        for (const Witness& peer : match.peers) {
            ASSERT_EQ(peer.hashes, truth.hashes);
            ASSERT_EQ(peer.surviving_dust(), truth.final_dust);
            ASSERT_EQ(peer.final_dust, truth.final_dust);
            ASSERT_TRUE(peer.samples(match.players()) == truth.samples(match.players()));
            ASSERT_EQ(peer.session.stats().outside_writes, 0);
            total.rollbacks += peer.session.stats().rollbacks;
            total.rollbacks_avoided += peer.session.stats().rollbacks_avoided;
            total.stalls += peer.session.stats().stalls;
            cancellations += peer.cancellations;
        }
    }
    EXPECT_GT(total.rollbacks, 500);
    EXPECT_GT(total.rollbacks_avoided, 500);
    EXPECT_GT(total.stalls, 500);
    EXPECT_GT(cancellations, 500);
}

TEST(SessionProperty, TheRecordingsOfHealthyPeersAreIdentical) {
    std::int64_t rollbacks = 0;
    for (std::uint64_t seed = 101; seed <= 120; ++seed) {
        SCOPED_TRACE(seed);
        RandomMatch match(seed);
        if (match.players() == 1) continue;
        const test::Scratch folder;
        std::vector<std::filesystem::path> files;
        std::list<Recorder> recorders;
        for (Witness& peer : match.peers) {
            files.push_back(folder / (std::to_string(files.size()) + ".fprec"));
            recorders.emplace_back(peer.session, files.back(), RecorderOptions{.offline = true});
        }
        ASSERT_NO_FATAL_FAILURE(match.play());
        for (Recorder& recorder : recorders) ASSERT_TRUE(recorder.close());
        const formats::Tracks tracks = formats::open_tracks(files);
        const analysis::Comparison comparison = analysis::compare(tracks);
        ASSERT_FALSE(comparison.diverged) << comparison.headline;
        ASSERT_EQ(comparison.compared, (std::vector<formats::FrameRange>{{0, match_frames}}));
        ASSERT_EQ(tracks[0].summary().rollbacks, match.peers.front().session.stats().rollbacks);
        rollbacks += tracks[0].summary().rollbacks;
    }
    EXPECT_GT(rollbacks, 50);
}

}  // namespace
}  // namespace forkpoint::toy
