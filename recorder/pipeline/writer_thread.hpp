#pragma once

#include "formats/queue/recipe.hpp"
#include "recorder/pipeline/backlog.hpp"
#include "recorder/pipeline/track_file.hpp"

namespace forkpoint::detail {

/// What the game thread and the writer thread tell each other, beside the queue.
struct Signals {
    std::atomic<bool> closing = false;
    /// The game thread has found the queue full.
    std::atomic<bool> short_of_room = false;
    /// The ticket of the last flush that is done.
    std::atomic<std::uint64_t> flushed = 0;
};

using Errand = std::function<void(TrackFile&)>;

/// Takes the messages from the queue, and commits what comes of them.
class WriterThread {
public:
    WriterThread(TrackFile& file, ByteQueue& queue, QueueFile* queue_file, Signals& signals, const Recipe& recipe,
                 const std::string& source_root);

    /// Until the game closes the recording.
    void run();

private:
    void handle(Message& message);
    void commit();
    void release_committed();

    TrackFile& file_;
    ByteQueue& queue_;
    QueueFile* queue_file_;
    Signals& signals_;
    Backlog backlog_;
    std::unique_ptr<Assembler> assembler_;
    std::optional<Frame> last_committed_;
};

}  // namespace forkpoint::detail
