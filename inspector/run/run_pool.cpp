#include "inspector/run/run_pool.hpp"

#include <algorithm>
#include <atomic>

#include "inspector/process/child.hpp"

namespace forkpoint::analysis {

struct RunPool::Entry {
    GameRun run;
    int repeat = 0;
    PreparedRun prepared;
    std::atomic<double> done{0};
    std::atomic<bool> unwanted{false};
    /// The rest is the worker's until this is set.
    bool ended = false;
    ProcessResult process;
    std::chrono::steady_clock::duration took{};
    std::exception_ptr failure;
};

RunPool::RunPool(const Tracks& tracks, unsigned width)
    : tracks_(tracks), width_(width != 0 ? width : process::usable_cores()) {}

RunPool::~RunPool() {
    rest();
}

// Other contents of its memory can send a game into an endless loop, which should not cost the whole time limit.
std::chrono::seconds RunPool::patience_for(const GameRun& run) const {
    constexpr int most_slowdown = 30;
    constexpr std::chrono::seconds least{20};
    std::optional<std::chrono::steady_clock::duration> longest;
    for (const std::shared_ptr<Entry>& entry : entries_) {
        if (entry->ended && entry->run.command == run.command && !entry->run.variation.is_preloaded()) {
            longest = std::max(longest.value_or(entry->took), entry->took);
        }
    }
    if (!longest || !run.variation.is_preloaded()) return run.time_limit;
    return std::min(run.time_limit, least + std::chrono::ceil<std::chrono::seconds>(most_slowdown * *longest));
}

std::shared_ptr<RunPool::Entry> RunPool::entry_for(const GameRun& run, int repeat) {
    const auto known = std::ranges::find_if(
        entries_, [&](const std::shared_ptr<Entry>& entry) { return entry->repeat == repeat && entry->run == run; });
    if (known != entries_.end()) return *known;
    auto entry = std::make_shared<Entry>();
    entry->run = run;
    entry->repeat = repeat;
    entry->prepared = prepare_run(tracks_, run);
    const std::lock_guard lock(mutex_);
    entry->prepared.launch.time_limit = patience_for(run);
    entries_.push_back(entry);
    queue_.push_back(entry);
    if (workers_.size() < width_) workers_.emplace_back([this] { work(); });
    changed_.notify_all();
    return entry;
}

void RunPool::work() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closing_ || !queue_.empty(); });
        if (closing_) return;
        const std::shared_ptr<Entry> entry = std::move(queue_.front());
        queue_.pop_front();
        lock.unlock();
        const auto started = std::chrono::steady_clock::now();
        try {
            entry->process = wait_for_game(entry->prepared, launch_plain, [&](double done) {
                entry->done = done;
                return !entry->unwanted;
            });
        } catch (...) {
            entry->failure = std::current_exception();
        }
        entry->took = std::chrono::steady_clock::now() - started;
        lock.lock();
        entry->ended = true;
        changed_.notify_all();
    }
}

void RunPool::expect(const GameRun& run, int repeat) {
    try {
        entry_for(run, repeat);
    } catch (const formats::Error&) {
        // Whoever asks for the result hears of it.
    }
}

Track RunPool::result_of(const GameRun& run, int repeat, const Progress& progress) {
    constexpr std::chrono::milliseconds between_reports{50};
    const std::shared_ptr<Entry> entry = entry_for(run, repeat);
    const std::string activity = activity_of(tracks_, run);
    {
        const std::lock_guard lock(mutex_);
        if (std::erase(queue_, entry) != 0) queue_.push_front(entry);
    }
    for (bool ended = false; !ended;) {
        formats::report_progress(progress, activity, entry->done);
        std::unique_lock lock(mutex_);
        ended = changed_.wait_for(lock, between_reports, [&] { return entry->ended; });
    }
    if (entry->failure) std::rethrow_exception(entry->failure);
    return collect_replay(tracks_, run, entry->prepared, entry->process);
}

void RunPool::drop_unwanted() {
    const std::lock_guard lock(mutex_);
    queue_.clear();
    for (const std::shared_ptr<Entry>& entry : entries_) entry->unwanted = !entry->ended;
    std::erase_if(entries_, [](const std::shared_ptr<Entry>& entry) { return !entry->ended; });
}

void RunPool::rest() {
    drop_unwanted();
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    changed_.notify_all();
    for (std::thread& worker : workers_) worker.join();
    workers_.clear();
    closing_ = false;
}

}  // namespace forkpoint::analysis
