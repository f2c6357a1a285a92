#include "recorder/pipeline/writer_thread.hpp"

#include <chrono>
#include <thread>

#include "formats/codec/heads.hpp"

namespace forkpoint::detail {
namespace {

/// Waking the writer on each pass would cost the game more than the copy does.
constexpr std::chrono::milliseconds poll_interval{4};
constexpr std::chrono::milliseconds commit_interval{1000};
/// So much of the ring is kept ready for the game: this part of it, which is some states.
constexpr std::size_t prepared_part = 16;

}  // namespace

WriterThread::WriterThread(TrackFile& file, ByteQueue& queue, QueueFile* queue_file, Signals& signals,
                           const Recipe& recipe, const std::string& source_root)
    : file_(file),
      queue_(queue),
      queue_file_(queue_file),
      signals_(signals),
      backlog_(queue, queue_file, source_root),
      assembler_(make_assembler(file, recipe, source_root)) {
    assembler_->park_in(backlog_);
}

void WriterThread::run() {
    using Time = std::chrono::steady_clock;
    Message message;
    Time::time_point next_commit = Time::now() + commit_interval;
    Time::time_point alarm_deadline = Time::time_point::max();
    bool was_busy = false;
    while (true) {
        const bool closing = signals_.closing;
        const bool busy = queue_.has_data();
        if (busy) {
            backlog_.receive(message);
            handle(message);
            // The file also commits unasked.
            if (file_.last_committed() != last_committed_) release_committed();
        } else if (closing) {
            break;
        }
        if (!backlog_.make_room(!busy && signals_.short_of_room.exchange(false))) {
            assembler_->unpark_all();
            backlog_.give_up();
        }
        // Urgent things that come together, such as the evidence of several peers, share a commit.
        const Time::time_point now = Time::now();
        alarm_deadline = file_.urgent() ? std::min(alarm_deadline, now + poll_interval) : Time::time_point::max();
        // A commit in the middle of a span leaves some slack in the file.
        const bool ends_a_span =
            formats::codec::window_start(assembler_->closed_before()) == assembler_->closed_before();
        if (now >= std::min(next_commit, alarm_deadline) || backlog_.length() >= (ends_a_span ? 1 : 2)) {
            if (file_.urgent()) assembler_->promise_open_frames();
            commit();
            // After a slow commit, the queue gets a turn before the next one.
            next_commit = std::max(now + commit_interval, Time::now() + commit_interval / 2);
            alarm_deadline = Time::time_point::max();
        } else if (!busy) {
            if (was_busy) queue_.prepare(queue_.read_capacity() / prepared_part);
            std::this_thread::sleep_for(poll_interval);
        }
        was_busy = busy;
    }
    assembler_->finish();
    file_.finish();
}

void WriterThread::handle(Message& message) {
    if (const auto* flush = std::get_if<message::Flush>(&message.body)) {
        assembler_->promise_open_frames();
        if (flush->ticket == 0) return;
        commit();
        signals_.flushed = flush->ticket;
    } else if (const auto* errand = std::get_if<message::Errand>(&message.body)) {
        const std::unique_ptr<Errand> work(static_cast<Errand*>(errand->work));
        (*work)(file_);
    } else {
        assembler_->take(message);
    }
}

void WriterThread::commit() {
    const Assembler::Tail tail = assembler_->tail();
    if (file_.commit(tail.frames, tail.changed)) return release_committed();
    backlog_.put_off(assembler_->closed_before());
}

void WriterThread::release_committed() {
    last_committed_ = file_.last_committed();
    backlog_.keep_from(last_committed_ ? *last_committed_ + 1 : INT64_MIN);
    if (queue_file_) queue_file_->follow(file_.present_path());
}

}  // namespace forkpoint::detail
