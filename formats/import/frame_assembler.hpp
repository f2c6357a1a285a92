#pragma once

#include <limits>
#include <map>

#include "formats/import/repeats.hpp"
#include "formats/import/split_frames.hpp"
#include "formats/import/survey.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::formats {

struct LateChecksum {
    std::int64_t position = 0;
    std::optional<std::uint64_t> value;
};
/// The latest for each frame of a match.
using LateChecksums = std::map<Frame, LateChecksum>;

/// Turns lines in the order of the log into frames in ascending order. A line that was replaced stays as an earlier
/// pass, so that its guesses and its cancelled events can be seen.
class FrameAssembler {
public:
    FrameAssembler(const MatchSurvey& survey, Writer& writer, Writer::TrackHandle track, LateChecksums late)
        : survey_(survey),
          late_(std::move(late)),
          writer_(writer),
          track_(track),
          repeats_(survey.header->info.state_complete) {}

    void add(std::int64_t position, FrameLine line);
    void finish();

private:
    /// A frame waits for the next one that stands, since a rollback may yet load it.
    struct Waiting {
        detail::FrameRecord record;
        bool stands = false;
    };

    void place_held();
    void unsettle_line_before(Frame frame);
    void add_step(Frame frame, detail::Step step);
    detail::FrameRecord settled(detail::FrameRecord record) const;
    void write_before(Frame end);

    const MatchSurvey& survey_;
    LateChecksums late_;
    Writer& writer_;
    Writer::TrackHandle track_;
    SplitFrames splits_;
    /// The latest line, which the next may complete.
    std::optional<FrameLine> held_;
    std::int64_t held_position_ = 0;
    Repeats repeats_;
    std::map<Frame, Waiting> waiting_;
    Frame first_ = std::numeric_limits<Frame>::max();
    Frame head_ = -1;
    std::uint64_t next_order_ = 0;
};

}  // namespace forkpoint::formats
