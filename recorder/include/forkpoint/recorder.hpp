#pragma once

#include <forkpoint/detail/toolchain.h>

#include <chrono>
#include <filesystem>
#include <forkpoint/status.hpp>
#include <forkpoint/types.hpp>
#include <memory>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

class SessionBase;

enum class RecordMode : std::uint8_t {
    full,   ///< Everything.
    light,  ///< Hashes, inputs, the schedule, a state every 30 seconds, and all detail around an alarm.
};

/// Later versions add members at the end.
struct RecorderOptions {
    RecordMode mode = RecordMode::full;
    /// When the queue is full, a live game drops detail and records a gap. An offline run waits instead.
    bool offline = false;
    /// Whether an existing file may be replaced. One that is still being written never is.
    bool overwrite = false;
    /// Source lines are stored relative to this folder.
    std::string source_root;
    /// Notes what compiles the game, and which executable or shared library holds it. Leave it alone.
    detail::Toolchain built_with = FORKPOINT_DETAIL_TOOLCHAIN;
    /// The file's budget, or 0 for none. The oldest states are thinned to keep to it, and a replay can rebuild them.
    std::uint64_t max_bytes = 100'000'000;
    /// Where the path is a folder: the budget of all this game's recordings there, or 0 for none. To keep to it, the
    /// oldest are deleted, and those with an alarm last.
    std::uint64_t max_folder_bytes = 0;
};

/// Records a session into a file. The game thread only copies into a queue; a thread of the recorder's own writes.
/// Calls are for the session's thread. A fault in recording never stops the game: it shows in status().
class Recorder {
public:
    /// Creates the file and any missing folders. A path that ends in a slash is a folder, which gets a new file.
    /// Make it before the first frame. It may outlive the session.
    Recorder(SessionBase& session, const std::filesystem::path& file, const RecorderOptions& options = {});
    /// As close().
    ~Recorder();
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;

    /// The file that was made: a new name in a folder, or beside a file that had to stay. Empty if there is none.
    const std::filesystem::path& path() const;
    /// The worst fault so far, such as a full disk. Cheap enough to call every frame.
    Status status() const;
    /// Marks a desync that the game noticed: keeps all detail around the frame, and waits up to three seconds until
    /// every frame so far is on disk. One that is repeated on every frame counts, and waits, once.
    void alarm(Frame frame);
    /// Waits until every frame so far is on disk, with guesses marked as such.
    Status flush(std::chrono::milliseconds timeout);
    /// Writes the rest, marks the recording as complete and waits for the disk. Returns the worst fault.
    Status close();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
