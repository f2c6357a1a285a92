#pragma once

#include "formats/import/survey.hpp"
#include "formats/recording/writer.hpp"

namespace forkpoint::formats {

/// The second reading of a log, which writes each match as a track. Throws Error, with the line.
void write_log(LineParser& parser, const Survey& survey, Writer& writer, const Progress& progress);

/// Makes `info` that of a track imported from `file`, which names it if it has no peer.
detail::TrackInfo imported_info(detail::TrackInfo info, const std::filesystem::path& file);

}  // namespace forkpoint::formats
