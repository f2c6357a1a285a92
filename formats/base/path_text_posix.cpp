#include "formats/base/path_text.hpp"

namespace forkpoint::formats {

std::string path_text(const std::filesystem::path& path) {
    return path.native();
}

std::filesystem::path path_from_text(std::string_view utf8) {
    return utf8;
}

}  // namespace forkpoint::formats
