#pragma once

#include <forkpoint/recorder.hpp>

#include "formats/recording/writer.hpp"

namespace forkpoint::detail {

/// The new file of a recording.
struct Destination {
    std::filesystem::path path;
    std::unique_ptr<formats::Writer> writer;
    /// Set if the game named a file that exists, and did not ask to replace it.
    Status displaced;
    /// Whether the game named a folder.
    bool in_folder = false;
};

/// Makes the file and any missing folders. A path that ends in a slash is a folder, in which the file is named by the
/// time and `peer`. Where a file has to stay, the new one lies beside it. Throws formats::Error.
Destination make_destination(const std::filesystem::path& asked, const RecorderOptions& options, std::string_view peer);

/// Whether the recorder gives such names to the files that it makes in a folder.
bool is_named_by_time(const std::filesystem::path& file);
/// Whether such a file, with a track of that name, has nothing added to the name that it was given.
bool has_its_given_name(const std::filesystem::path& file, std::string_view peer);

}  // namespace forkpoint::detail
