#pragma once

namespace forkpoint::test {

/// How many seeds or frames a long test takes: all of them, or a quarter under the sanitizers or qemu, which make it up
/// to twenty times slower.
constexpr int rounds(int all) {
#if defined(FORKPOINT_SANITIZED) || defined(FORKPOINT_EMULATED)
    return (all + 3) / 4;
#else
    return all;
#endif
}

}  // namespace forkpoint::test
