// A game whose faults lie in its surroundings. B goes back to the odd tick once, and A never rolls back.

#include <cfenv>
#include <condition_variable>
#include <forkpoint/hooks.hpp>
#include <future>
#include <map>
#include <numeric>
#include <random>

#include "tests/inspector/diagnosis/toy_game/rules.hpp"

namespace toy {

struct Camp {
    std::array<std::uint32_t, 3> hp{};
    std::uint32_t gold = 0;
    float speed = 1;
};
FORKPOINT_FIELDS(Camp, hp, gold, speed)

namespace {

/// Of a size that nothing else allocates. The C library keeps its own data in the first words of a freed block.
struct Note {
    std::array<std::uint32_t, 179> words;
    volatile std::uint32_t& mark() { return words[20]; }
};

/// Leaves a value in the block that the next Note will get.
void leave_on_heap(std::uint32_t value) {
    const std::unique_ptr<Note> scratch(new Note);
    scratch->mark() = value;
}

std::uint32_t read_unset_member() {
    const std::unique_ptr<Note> note(new Note);
    return note->mark();
}

/// One thread that waits for jobs.
class Worker {
public:
    Worker() : thread_([this] { serve(); }) {}
    ~Worker() {
        post([this] { quit_ = true; });
        thread_.join();
    }

    void post(std::function<void()> job) {
        finish();
        const std::lock_guard lock(mutex_);
        job_ = std::move(job);
        changed_.notify_all();
    }
    void finish() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return !job_; });
    }

private:
    void serve() {
        std::unique_lock lock(mutex_);
        while (!quit_) {
            if (!changed_.wait_for(lock, std::chrono::seconds(5), [this] { return job_ != nullptr; })) continue;
            std::exchange(job_, nullptr)();
            changed_.notify_all();
        }
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::function<void()> job_;
    bool quit_ = false;
    std::thread thread_;
};

/// What luck a real peer has is scripted: it is lucky, but for B in the odd tick.
enum class Luck : std::uint8_t { as_it_comes, good, bad_once };

class ShakyGame {
public:
    ShakyGame(forkpoint::Hooks<Camp, std::uint8_t>& hooks, const forkpoint::Setup& setup, Luck luck)
        : hooks_(hooks), rules_(setup.options), luck_(luck), odd_(has("long") ? odd_tick_of_long_match : odd_tick) {
        if (has("late-join") || has("sound-threads")) worker_.emplace();
        make_nodes(true);
    }

    void save(forkpoint::Frame slot) { hooks_.save(slot, slots_[slot] = camp); }
    void load(forkpoint::Frame slot) {
        camp = slots_.at(slot);
        if (has("load-litters")) leave_on_heap(9);
        if (has("by-address")) {
            for (auto& node : nodes_) node.reset();
            make_nodes(false);
        }
        hooks_.load(slot);
    }

    void advance(std::uint8_t input) {
        hooks_.advance(std::span(&input, 1));
        const forkpoint::Frame tick = hooks_.frame() - 1;
        const bool unlucky = luck_ == Luck::bad_once && tick == odd_;
        std::uint32_t& hp = camp.hp[tick % camp.hp.size()];
        hp += input + from_heap(tick, unlucky) + from_clocks(tick, unlucky) + from_threads(tick, unlucky);
        if (tick >= odd_) camp.speed = camp.speed / 3 + 0.7F * static_cast<float>(tick);
        if (has("unsaved") && tick >= odd_) hp += ++unsaved_;
        if (has("cheat") && unlucky) ++hp;
        if (has("latent")) {
            if (tick == 0) leave_on_heap(0);
            camp.gold += read_unset_member();
        }
    }

    forkpoint::Frame odd() const { return odd_; }
    Camp camp;

private:
    using Node = std::array<char, 900>;

    bool has(const char* rule) const { return rules_.contains(rule); }
    void make_nodes(bool ascend_in_a_peer) {
        for (auto& node : nodes_) node = std::make_unique<Node>();
        if (luck_ != Luck::as_it_comes && (nodes_[0] < nodes_[1]) != ascend_in_a_peer) nodes_[0].swap(nodes_[1]);
    }

    std::uint32_t from_heap(forkpoint::Frame tick, bool unlucky) {
        if (has("by-address")) return nodes_[0] < nodes_[1] ? 1 : 2;
        if (has("load-litters")) {
            if (tick == 0) leave_on_heap(0);
            return read_unset_member();
        }
        if (has("unset") || (has("unset-once") && tick == odd_)) {
            if (luck_ != Luck::as_it_comes || tick == 0) leave_on_heap(unlucky ? 9 : 0);
            return read_unset_member();
        }
        if (!has("freed")) return 0;
        if (tick == 0) {
            const auto target = std::make_unique<Note>();
            target->mark() = 5;
            stale_ = &target->mark();
        }
        if (unlucky) leave_on_heap(9);
        return *stale_;
    }

    std::uint32_t from_clocks(forkpoint::Frame tick, bool unlucky) const {
        if (has("entropy") && tick == odd_) return std::random_device()();
        if (!has("budget") && !has("kept-budget")) return 0;
        const auto began = std::chrono::steady_clock::now();
        return (unlucky && has("budget")) || std::chrono::steady_clock::now() - began > std::chrono::seconds(1) ? 0 : 1;
    }

    std::uint32_t from_threads(forkpoint::Frame tick, bool unlucky) {
        const std::uint32_t cores = std::thread::hardware_concurrency() + (unlucky ? 1 : 0);
        if (has("by-cores") && tick >= odd_) return 840 / cores;
        if (has("late-join")) {
            worker_->finish();
            path_ = 0;
            if (!unlucky) worker_->post([this] { path_ = 7; });
            if (luck_ != Luck::as_it_comes) worker_->finish();
            return path_;
        }
        if (!has("sound-threads")) return 0;
        worker_->post([this] { path_ = 7; });
        std::vector<std::future<std::uint32_t>> parts;
        for (std::uint32_t part = 0; part < cores; ++part) {
            parts.push_back(
                std::async(std::launch::async, [=] { return (part + 1) * 90 / cores - part * 90 / cores; }));
        }
        worker_->finish();
        return std::accumulate(parts.begin(), parts.end(), path_.load(),
                               [](std::uint32_t sum, auto& part) { return sum + part.get(); });
    }

    forkpoint::Hooks<Camp, std::uint8_t>& hooks_;
    std::map<std::string, std::string> rules_;
    Luck luck_;
    forkpoint::Frame odd_;
    std::map<forkpoint::Frame, Camp> slots_;
    std::array<std::unique_ptr<Node>, 2> nodes_;
    volatile std::uint32_t* volatile stale_ = nullptr;
    std::uint32_t unsaved_ = 0;
    std::atomic<std::uint32_t> path_{0};
    std::optional<Worker> worker_;
};

void record_shaky_peer(const samples::Output& output, const Words& words, bool is_b) {
    constexpr forkpoint::Frame depth = 4;
    constexpr forkpoint::Frame slots = 16;
    forkpoint::HookOptions options{.setup = {.game = "shaky"}, .prediction_window = 8, .recording = output.offline()};
    for (const std::string& word : words) {
        if (word.find('/') == std::string::npos) options.setup.options[word] = "on";
    }
    forkpoint::HookRecorder<Camp, std::uint8_t> recorder(output.file_of(is_b ? "B" : "A"), options);
    ShakyGame game(recorder, options.setup, is_b ? Luck::bad_once : Luck::good);
    game.save(0);
    for (bool must_roll_back = is_b; recorder.frame() < game.odd() + frames;) {
        if (is_b && words.contains("driver") && recorder.frame() == game.odd() + 2) std::fesetround(FE_DOWNWARD);
        if (is_b && words.contains("idle-driver") && recorder.frame() == 1) std::fesetround(FE_DOWNWARD);
        if (recorder.frame() == 3) std::fesetround(FE_TONEAREST);
        if (recorder.frame() == game.odd() + depth && std::exchange(must_roll_back, false)) {
            game.load(game.odd() % slots);
        }
        game.advance(1);
        game.save(recorder.frame() % slots);
    }
    require(recorder.close());
}

}  // namespace

void record_shaky(const samples::Output& output, const Words& words) {
    for (const bool is_b : {false, true}) {
        // Each on a thread of its own, whose cache of freed blocks is empty.
        std::async(std::launch::async, record_shaky_peer, output, words, is_b).get();
    }
}

int replay_shaky(int argc, char** argv) {
    forkpoint::HookReplay<Camp, std::uint8_t> replay(argc, argv);
    ShakyGame game(replay, replay.setup(), Luck::as_it_comes);
    replay.begin({.setup = {.game = "shaky"}});
    while (const auto* step = replay.next()) {
        switch (step->action) {
            case forkpoint::HookAction::save: game.save(step->slot); break;
            case forkpoint::HookAction::load: game.load(step->slot); break;
            case forkpoint::HookAction::advance: game.advance(step->inputs.at(0)); break;
            case forkpoint::HookAction::observe: replay.observe(game.camp); break;
            case forkpoint::HookAction::adopt: replay.refuse("this game adopts no state"); break;
        }
    }
    require(replay.close());
    return 0;
}

}  // namespace toy
