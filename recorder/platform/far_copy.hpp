#pragma once

#include <algorithm>
#include <cstring>
#include <forkpoint/types.hpp>

#if defined(__SSE2__) || defined(_M_X64)
#include <emmintrin.h>
#endif

namespace forkpoint::detail {

/// Copies to memory that is in no cache, and that this thread will not read again. Writing past the cache saves reading
/// that memory first, and leaves the game's own data where it is.
inline void far_copy(std::byte* to, ByteView from) {
    std::size_t done = 0;
#if defined(__SSE2__) || defined(_M_X64)
    constexpr std::size_t line = 64;
    constexpr std::size_t worth_it = 4096;
    if (from.size() >= worth_it) {
        done = (line - reinterpret_cast<std::uintptr_t>(to) % line) % line;
        std::memcpy(to, from.data(), done);
        for (const std::size_t end = done + (from.size() - done) / line * line; done < end; done += sizeof(__m128i)) {
            _mm_stream_si128(reinterpret_cast<__m128i*>(to + done),
                             _mm_loadu_si128(reinterpret_cast<const __m128i*>(&from[done])));
        }
        _mm_sfence();
    }
#endif
    std::ranges::copy(from.subspan(done), to + done);
}

}  // namespace forkpoint::detail
