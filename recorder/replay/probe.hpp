#pragma once

#include <forkpoint/types.hpp>
#include <optional>

#include "formats/job/probes.hpp"

namespace forkpoint::detail {

template <formats::Probe Kind>
void probe([[maybe_unused]] ByteView state, [[maybe_unused]] std::optional<std::uint64_t> checksum) {
#if defined(__linux__) && defined(__x86_64__)
    // The flag `?` puts the note into the code's own group, so that the linker keeps or drops the two together.
    asm volatile(
        "1: nop\n"
        ".pushsection .note.forkpoint, \"a?\", @note\n"
        ".balign 4\n"
        ".long 10, 4, %c0\n"
        ".asciz \"Forkpoint\"\n"
        ".balign 4\n"
        ".long 1b - .\n"
        ".popsection"
        :
        : "i"(static_cast<int>(Kind)), "D"(state.data()), "S"(state.size()), "d"(checksum.value_or(0)),
          "c"(std::uint64_t{checksum.has_value()})
        : "memory");
#endif
}

}  // namespace forkpoint::detail
