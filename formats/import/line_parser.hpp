#pragma once

// What a format of logs must give. Rollbacks, guesses and matches are then settled alike for all formats.

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "formats/recording/track.hpp"

namespace forkpoint::formats {

/// A line of a log, or whatever else its format has for one saved frame.
struct Entry {
    std::string_view text;
    /// Ascending. One line may hold many entries.
    std::int64_t position = 0;
    std::int64_t line = 0;
    /// The share of the file that has been read.
    double done = 0;
};

/// What a log says about the match that follows.
struct LogHeader {
    /// With the schemas of the states and inputs that the parser gives.
    detail::TrackInfo info;
    /// Absent if the log states none.
    std::optional<std::uint32_t> prediction_window;
    /// Whether the lines come from a recording, and so say for themselves what is final and what is detailed.
    bool exported = false;
    /// Whether ticks that are not detailed have all their events.
    bool all_events = false;
    std::vector<Gap> gaps;
    std::vector<detail::Note> notes;
    std::vector<detail::Conflict> conflicts;
    /// How far its frame numbers go up in a tick, as where they are milliseconds.
    Frame stride = 1;
};

/// As much of an entry as decides which entries stand.
struct LineOutline {
    /// Set if the entry begins a match.
    std::shared_ptr<const LogHeader> header;
    std::optional<Frame> frame;
    /// The last final frame so far, or -1 for none.
    std::optional<Frame> confirmed;
    bool has_state = false;
    /// Events or checkpoints.
    bool has_records = false;
    /// Only its equality with the log's other checksums matters.
    std::optional<std::uint64_t> checksum;
};

/// What one entry says about its frame, before later ones have decided whether it stands.
struct FrameLine {
    /// `final` is false only if the entry itself says so. There are no steps.
    detail::FrameRecord record;
    /// The pass of the frame's tick, with its events.
    std::optional<detail::Step> pass;
};

/// An entry that is sound until it ends too early. At the end of a log, that is a crash and no error.
class CutOffEntry : public Error {
public:
    using Error::Error;
};

/// A log is read twice, in order: first each entry's outline, then its frame. Both throw Error for a malformed entry,
/// and the caller adds the file and the line.
class LineParser {
public:
    virtual ~LineParser() = default;

    virtual const std::filesystem::path& file() const = 0;
    /// Goes on for as long as `visit` returns true.
    virtual void for_each(const std::function<bool(const Entry&)>& visit) const = 0;
    /// For the frames that no header comes before.
    virtual LogHeader default_header() const = 0;

    virtual LineOutline outline(const Entry& entry) = 0;
    /// Nothing for an entry without a frame.
    virtual std::optional<FrameLine> read(const Entry& entry) = 0;
};

}  // namespace forkpoint::formats
