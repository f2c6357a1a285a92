#include "inspector/symbols/ownership.hpp"

#include <algorithm>
#include <array>

namespace forkpoint::blame {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](std::string_view start) { return text.starts_with(start); });
}

}  // namespace

bool is_system_path(std::string_view path) {
    return starts_with_any(path, {"/usr/include/", "/usr/local/include/", "/usr/lib/", "/usr/lib64/", "/lib/",
                                  "/lib64/", "[vdso"}) ||
           path.find("/include/c++/") != std::string_view::npos;
}

bool is_forkpoint_header(std::string_view path) {
    return path.find("/include/forkpoint/") != std::string_view::npos;
}

bool is_forkpoint_name(std::string_view name) {
    return starts_with_any(name, {"forkpoint::", "forkpoint_"});
}

bool is_standard_name(std::string_view name) {
    return starts_with_any(name, {"std::", "__gnu_cxx::"});
}

bool is_system_handle(std::string_view name) {
    return name.starts_with("pthread_") || name == "sem_t" || name == "FILE" || name == "_IO_FILE" ||
           name == "thrd_t" || name == "mtx_t" || name == "cnd_t";
}

bool is_standard_handle(std::string_view name) {
    return std::ranges::any_of(std::array{"thread", "mutex", "condition_variable", "stream", "future", "promise",
                                          "semaphore", "barrier", "latch", "stop_", "_lock", "filebuf"},
                               [&](const char* part) { return name.find(part) != std::string_view::npos; });
}

bool is_library_symbol(std::string_view symbol) {
    if (!symbol.starts_with("_Z")) return starts_with_any(symbol, {"forkpoint_", "sqlite3", "__", "_start"});
    symbol.remove_prefix(std::min(symbol.find_first_not_of("_ZNKL"), symbol.size()));
    return starts_with_any(symbol, {"S", "9forkpoint", "9__gnu_cxx", "3fmt", "8nlohmann", "6__asan", "11__sanitizer"});
}

}  // namespace forkpoint::blame
