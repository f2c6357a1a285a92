#pragma once

#include "formats/jsonl/typed_json.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::formats::jsonl {

/// The optional first line of a log.
struct Header {
    detail::TrackInfo info;
    /// Absent if the header states none.
    std::optional<std::uint32_t> prediction_window;
    /// Whether it has a "schema", as an export does. Values then take the forms of TypedJson.
    bool typed = false;
    TypedJson state;
    TypedJson input;
    /// The types of the data of events and other records, which refer to them by position.
    std::vector<TypedJson> record_types;
    std::vector<Gap> gaps;
    std::vector<detail::Note> notes;
    /// The JSON of each conflict: a line for either pass, with the frame and the state that it made.
    std::vector<std::string> conflicts;
    /// Whether ticks that are not detailed have all their events.
    bool all_events = false;
};

bool is_header(const Json& line);
/// Throws Error if a member is malformed or the version is too new.
Header read_header(const Json& line);
/// A typed header. Its schemas are those of `info`.
std::string write_header(const Header& header);

}  // namespace forkpoint::formats::jsonl
