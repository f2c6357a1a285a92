#include <fmt/format.h>
#include <sys/utsname.h>

#include <clocale>

#include "recorder/platform/system.hpp"

namespace forkpoint::detail {

std::string os_name() {
    utsname system{};
    if (uname(&system) != 0) return "unknown";
    // Whoever builds a kernel may put any name after its number.
    const std::string_view release = system.release;
    return fmt::format("{} {}", &system.sysname[0], release.substr(0, release.find_first_not_of("0123456789.")));
}

std::string locale_of(int category) {
    const char* name = std::setlocale(category, nullptr);
    // A locale may be named by its path.
    return std::filesystem::path(name ? name : "unknown").filename();
}

std::filesystem::path path_argument(std::string_view /*flag*/, const char* word) {
    return word;
}

}  // namespace forkpoint::detail
