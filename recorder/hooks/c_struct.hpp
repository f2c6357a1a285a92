#pragma once

// The structs of the C API grow at their end, and a caller may have been built with any version of the header.

#include <fmt/format.h>
#include <forkpoint/forkpoint.h>

#include <algorithm>
#include <forkpoint/status.hpp>
#include <forkpoint/types.hpp>

namespace forkpoint::detail {

/// Where each struct ended in its first release. Programs built then pass no more, so these never change.
template <class Struct>
inline constexpr std::size_t first_size = 0;
template <>
inline constexpr std::size_t first_size<forkpoint_options> = offsetof(forkpoint_options, source_root) + sizeof(void*);
template <>
inline constexpr std::size_t first_size<forkpoint_field> = offsetof(forkpoint_field, key) + sizeof(void*);
template <>
inline constexpr std::size_t first_size<forkpoint_tick> = offsetof(forkpoint_tick, context_size) + sizeof(std::size_t);
template <>
inline constexpr std::size_t first_size<forkpoint_game> = offsetof(forkpoint_game, adopt) + sizeof(void*);
static_assert(sizeof(void*) != 8 || (first_size<forkpoint_options> == 152 && first_size<forkpoint_field> == 96 &&
                                     first_size<forkpoint_tick> == 72 && first_size<forkpoint_game> == 88),
              "a C struct may only grow at its end");

/// Copies the struct. `out` keeps what it lacks.
template <class Struct>
Status read_struct(const void* given, std::size_t size, std::string_view name, Struct& out) {
    // Sizes beyond this are not those of a later version, but of memory that was never set.
    constexpr std::size_t max_struct_size = 4096;
    if (size < first_size<Struct> || size > max_struct_size) {
        return {Code::invalid_argument,
                fmt::format("the {0} has no valid size; start from forkpoint_make_{0}()", name)};
    }
    const ByteView bytes(static_cast<const std::byte*>(given), size);
    const std::size_t known = std::min(size, sizeof out);
    if (std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{0}; })) {
        return {Code::unsupported,
                fmt::format("a member of the {} is newer than this library; update Forkpoint", name)};
    }
    std::memcpy(&out, given, known);
    return {};
}

inline std::string string_or_empty(const char* text) {
    return text ? text : "";
}

}  // namespace forkpoint::detail
