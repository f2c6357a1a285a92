#pragma once

#include <string_view>

namespace forkpoint::formats {

// What this code was built for, as the first words of a track's `os` and `cpu`.

#if defined(_WIN32)
inline constexpr std::string_view own_system = "Windows";
/// An open file, as the system knows it.
using FileHandle = void*;
#elif defined(__APPLE__)
inline constexpr std::string_view own_system = "Darwin";
using FileHandle = int;
#else
inline constexpr std::string_view own_system = "Linux";
using FileHandle = int;
#endif

#if defined(__x86_64__) || defined(_M_X64)
inline constexpr std::string_view own_processor = "x86-64";
#elif defined(__i386__) || defined(_M_IX86)
inline constexpr std::string_view own_processor = "x86";
#elif defined(__aarch64__) || defined(_M_ARM64)
inline constexpr std::string_view own_processor = "arm64";
#else
inline constexpr std::string_view own_processor = "unknown";
#endif

inline constexpr bool on_windows = own_system == "Windows";

}  // namespace forkpoint::formats
