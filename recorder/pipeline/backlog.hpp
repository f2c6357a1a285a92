#pragma once

#include <deque>
#include <set>

#include "formats/queue/envelope.hpp"
#include "formats/queue/frame_sink.hpp"
#include "recorder/pipeline/byte_queue.hpp"
#include "recorder/pipeline/queue_file.hpp"

namespace forkpoint::detail {

/// On the writer thread: keeps each message in the queue file until its frame is committed, so that a reader can make
/// the frames that a crash kept from the recording. They stay in the ring while it has room, and are then spilled.
class Backlog final : public MessageStore {
public:
    /// Without a file it keeps nothing.
    Backlog(ByteQueue& queue, QueueFile* file, std::string source_root)
        : queue_(queue), file_(file), expander_(std::move(source_root)) {}

    /// Takes the next message from the queue, which has one.
    void receive(Message& message);
    /// Gives the ring back some room if it is filling up, or with `all`, all that it can. False if the file takes no
    /// more, and then give_up() must follow.
    bool make_room(bool all);
    void give_up();
    /// A commit has failed. If that goes on for long, the messages before the first open frame are given up.
    void put_off(Frame first_open);
    /// The messages about earlier frames are no longer needed.
    void keep_from(Frame frame);
    /// How much has come since keep_from(). At 1 a commit is due, as in a run that is not paced.
    std::uint64_t length() const;

    bool holds(std::uint64_t position) const override {
        return !kept_.empty() && kept_.front().place.start <= position;
    }
    bool read_state(std::uint64_t position, Bytes& state) override;

private:
    struct Kept {
        ByteQueue::Place place;
        /// The latest frame that it tells about.
        Frame frame = INT64_MIN;
        std::uint32_t state_size = 0;
        /// Its state was shown again or undone. A game that stalls may do so without end, so it is not spilled.
        bool superseded = false;
        /// Where it is in the file, once it has been spilled.
        std::uint64_t offset = 0;
    };

    void give_up_before(Frame frame);
    Kept& at(std::uint64_t position);
    void name_pointers(const Message& message);
    void name(RawSite site);
    void find_superseded(const Message& message);

    ByteQueue& queue_;
    QueueFile* file_;
    PassExpander expander_;
    std::set<const void*> named_;
    std::deque<Kept> kept_;
    /// The messages before this position are not in the ring.
    std::uint64_t spilled_ = 0;
    /// Some messages about earlier frames were given up.
    Frame whole_from_ = INT64_MIN;
    Frame furthest_ = INT64_MIN;
    std::uint64_t bytes_since_commit_ = 0;
    std::size_t count_since_commit_ = 0;
    /// The position of each frame's latest state.
    std::map<Frame, std::uint64_t> showings_;
};

}  // namespace forkpoint::detail
