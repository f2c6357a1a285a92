#include <fmt/format.h>
#include <windows.h>

#include <algorithm>
#include <clocale>

#include "formats/base/path_text.hpp"
#include "recorder/platform/system.hpp"

namespace forkpoint::detail {
namespace {

/// Null if ntdll.dll has no such function.
template <class Function>
Function* from_ntdll(const char* name) {
    const auto untyped = reinterpret_cast<void (*)()>(GetProcAddress(GetModuleHandleW(L"ntdll.dll"), name));
    return reinterpret_cast<Function*>(untyped);
}

}  // namespace

std::string os_name() {
    // GetVersionEx tells a program only the version that its manifest asks for.
    OSVERSIONINFOW version{.dwOSVersionInfoSize = sizeof version};
    if (const auto ask = from_ntdll<LONG WINAPI(OSVERSIONINFOW*)>("RtlGetVersion")) ask(&version);
    const auto wine_version = from_ntdll<const char*()>("wine_get_version");
    return fmt::format("Windows {}.{}.{}{}", version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber,
                       wine_version ? fmt::format(" (Wine {})", wine_version()) : "");
}

std::string locale_of(int category) {
    const wchar_t* name = _wsetlocale(category, nullptr);
    return formats::path_text(name ? name : L"unknown");
}

// CommandLineToArgvW would load the shell's DLLs into every game. A path holds no quotes, which leaves little to parse.
std::filesystem::path path_argument(std::string_view flag, const char* word) {
    std::wstring_view line = GetCommandLineW();
    const std::size_t at = line.rfind(std::wstring(flag.begin(), flag.end()));
    // A game may also make up the arguments that it passes on, and strings are UTF-8.
    if (at == std::wstring_view::npos) return formats::path_from_text(word);
    line.remove_prefix(std::min(line.find_first_not_of(L" \t", line.find_first_of(L" \t", at)), line.size()));
    return line.starts_with(L'"') ? line.substr(1, line.find(L'"', 1) - 1) : line.substr(0, line.find_first_of(L" \t"));
}

}  // namespace forkpoint::detail
