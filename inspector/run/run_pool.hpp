#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "inspector/run/game_run.hpp"

namespace forkpoint::analysis {

/// Runs games side by side, and remembers how each run came out. Only one thread may use it, and only that thread
/// touches the tracks or hears of progress.
class RunPool {
public:
    /// A width of 0 is the number of cores that we may use.
    RunPool(const Tracks& tracks, unsigned width);
    /// Kills whatever still runs.
    ~RunPool();
    RunPool(const RunPool&) = delete;
    RunPool& operator=(const RunPool&) = delete;

    /// Queues the run, unless it is known. Runs that differ in `repeat` are made apart.
    void expect(const GameRun& run, int repeat);
    /// Waits for the run, ahead of all that are queued. Throws as run_game() does.
    Track result_of(const GameRun& run, int repeat, const Progress& progress);
    /// Stops and forgets every run that has not ended.
    void drop_unwanted();
    /// The same, and waits until their processes are gone.
    void rest();

private:
    struct Entry;
    std::shared_ptr<Entry> entry_for(const GameRun& run, int repeat);
    std::chrono::seconds patience_for(const GameRun& run) const;
    void work();

    const Tracks& tracks_;
    unsigned width_;
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<std::shared_ptr<Entry>> entries_;
    std::deque<std::shared_ptr<Entry>> queue_;
    std::vector<std::thread> workers_;
    bool closing_ = false;
};

}  // namespace forkpoint::analysis
