#pragma once

// A text log can be larger than memory, and storing it as a recording would take longer than comparing it. So its
// frames go to a temporary file as they are, and the recording holds their hashes and where they lie.

#include <filesystem>
#include <fstream>
#include <functional>
#include <mutex>

#include "formats/text/text_track.hpp"

namespace forkpoint::formats::text {

/// Lines of one frame that follow each other in the log.
struct Pass {
    /// As in FrameNumber.
    std::uint64_t digits = 0;
    std::uint64_t offset = 0;
    /// That of its state.
    std::uint64_t hash = 0;
    std::int64_t first_line = 0;
    std::uint32_t lines = 0;
    /// Not 0 if the log's header came again before it.
    std::uint32_t begins_match = 0;
};

/// Calls throw Error if the folder cannot be written to or read.
class Spool {
public:
    explicit Spool(std::filesystem::path folder);

    /// Sets what it can work out of `pass`, and adds it to the passes.
    void add(Pass pass, std::string_view lines, const Places& places);
    /// Goes through those that were added, in order, for as long as `visit` returns true.
    void for_each(const std::function<bool(const Pass&)>& visit);
    std::int64_t count() const { return count_; }
    /// Forgets the list of passes, whose states stay.
    void start_over();

    /// Sets the frame's `state` and `unmapped`. Any thread may call it, for a pass that for_each() has shown.
    void read(std::uint64_t offset, detail::FrameRecord& frame);

private:
    void flush();
    [[noreturn]] void fail() const;

    std::filesystem::path folder_;
    std::ofstream states_;
    std::ofstream passes_;
    Bytes waiting_;
    std::uint64_t size_ = 0;
    std::int64_t count_ = 0;
    std::mutex mutex_;
    std::ifstream reader_;
};

}  // namespace forkpoint::formats::text
