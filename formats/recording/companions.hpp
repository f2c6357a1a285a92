#pragma once

// The files that a crash may leave beside a recording.

#include <array>
#include <optional>

#include "formats/base/path_text.hpp"
#include "formats/queue/segment.hpp"

namespace forkpoint::formats {

inline constexpr std::array<std::string_view, 2> companion_suffixes{"-journal", detail::queue_suffix};

/// The recording that a file of this name belongs with, if any.
inline std::optional<std::filesystem::path> recording_with(std::filesystem::path file) {
    for (const std::string_view suffix : companion_suffixes) {
        if (path_text(file.extension()) == ".fprec" + std::string(suffix)) return file.replace_extension(".fprec");
    }
    return {};
}

}  // namespace forkpoint::formats
