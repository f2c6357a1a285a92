#pragma once

#include <array>
#include <forkpoint/detail/observer.hpp>
#include <thread>

#include "recorder/pipeline/alarm_run.hpp"
#include "recorder/pipeline/tick_clock.hpp"
#include "recorder/pipeline/writer_thread.hpp"
#include "recorder/platform/float_mode.hpp"

namespace forkpoint::detail {

/// The way from the game thread to the file: a queue, and the thread that empties it. Every call is for the game
/// thread, and none throws. Only start(), a new alarm, flush(), close() and an offline run ever wait.
class Pipeline {
public:
    /// If the file cannot be made, status() says why and the other calls do nothing. `peer` goes into the name of
    /// a file that is made in a folder.
    Pipeline(const std::filesystem::path& file, const RecorderOptions& options, const Recipe& recipe,
             std::string_view peer = {});
    ~Pipeline();
    Pipeline(const Pipeline&) = delete;
    Pipeline& operator=(const Pipeline&) = delete;

    /// Empty if no file could be made.
    const std::filesystem::path& path() const { return path_; }
    bool running() const { return queue_ && !writer_gone_.load(std::memory_order_relaxed); }

    /// Waits, with a bound, until the track is on disk: the queue file is of no use without it.
    void start(const TrackInfo& info);
    void save(Frame frame, std::uint32_t slot);
    void load(const LoadView& load);
    void pass(const PassView& pass);
    void final(const FinalView& state);
    /// A session's state as it is saved. If it becomes final, it need not be copied again.
    void guess(const FinalView& state);
    /// Returns where the state was copied to, if there was room.
    std::optional<ByteQueue::Place> seen(Frame frame, ByteView state);
    /// The same for a state that `stream` encodes straight into the queue. If it has more than `most` bytes, or there
    /// is no room, nothing is sent.
    std::optional<ByteQueue::Place> seen(Frame frame, const std::function<void(Drain&)>& stream, std::size_t most);
    /// Whether that copy equals `state`. Absent if it is gone.
    std::optional<bool> still_holds(const ByteQueue::Place& copy, ByteView state) const;
    /// Returns whether there was room.
    bool changed(Frame frame, ByteView state);
    /// A note without a text, on which the meaning of the recording rests. Returns whether there was room.
    bool vital_note(Frame frame, std::string_view kind);
    /// For Made, Mark, Settle and Doubt.
    void tell(Frame frame, const message::Body& body);
    /// One of kind "alarm" is waited for, with a bound.
    void note(Frame frame, std::string_view kind, std::optional<Player> player, std::string_view text);
    /// The game's own alarm, which may only repeat the last one.
    void alarm(Frame frame);
    /// Notes a change in this thread's floating-point mode.
    void watch_float_mode(Frame tick);
    /// Runs `work` on the writer thread, in its turn. It allocates, so it is for rare things.
    void errand(Errand work);

    /// Whether an offline run is held up by a full queue just now. Any thread may ask.
    bool held_up() const { return held_up_; }
    Fault& fault() { return fault_; }
    Status status() const;
    Status flush(std::chrono::milliseconds timeout);
    /// From here on a full queue is waited for, as in an offline run.
    void stop_dropping() { waits_ = true; }
    Status close();

private:
    /// What is given up first when the queue runs short.
    enum class Rank : std::uint8_t { state, records, outline, vital };

    bool send(Rank rank, Frame frame, const message::Body& body, const Payload& payload = {});
    bool find_room(Rank rank, std::size_t size);
    void put(Frame frame, const message::Body& body, const Payload& payload);
    void send_outline(formats::FrameRange frames, const message::Body& body, const Payload& payload = {});
    void wait_for_alarm();
    void note_the_time(Frame tick);
    void fit(std::size_t size, bool first_state);
    Rank rank_of_state(ByteView state, bool adopted);

    // Shared between the threads.
    Fault fault_;
    /// Null where it could not be made.
    std::unique_ptr<QueueFile> queue_file_;
    std::unique_ptr<ByteQueue> queue_;
    Signals signals_;
    std::atomic<bool> started_ = false;
    std::atomic<bool> held_up_ = false;
    std::atomic<bool> writer_gone_ = false;

    // The game thread's.
    std::filesystem::path path_;
    std::string name_;
    std::string recipe_;
    bool waits_;
    std::uint64_t next_order_ = 0;
    std::uint64_t flushes_ = 0;
    /// The flush that the last alarm waited for.
    std::uint64_t alarm_flush_ = 0;
    AlarmRun alarms_;
    Frame furthest_tick_ = 0;
    /// Absent in an offline run, whose times mean nothing.
    std::optional<TickClock> clock_;
    FloatMode float_mode_ = FloatMode::current();
    /// How often each mode has been noted.
    std::array<std::uint8_t, FloatMode::count> float_notes_{};
    /// The frames whose last saved state was sent, each at its number modulo the size.
    std::array<std::optional<Frame>, 512> guessed_{};
    bool had_state_ = false;
    bool dropped_ = false;
    /// Ranks below this one are being dropped until the queue has emptied.
    Rank lowest_taken_ = Rank::state;
    std::optional<formats::FrameRange> lost_;
    PassLog scratch_;

    // The writer thread's.
    std::unique_ptr<TrackFile> file_;
    std::unique_ptr<WriterThread> work_;
    std::thread writer_;
};

}  // namespace forkpoint::detail
