#include "recorder/platform/float_mode.hpp"

#include <array>

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#else
#include <cfenv>
#include <limits>
#endif

namespace forkpoint::detail {

FloatMode FloatMode::current() {
#if defined(__x86_64__) || defined(_M_X64)
    // fegetround() may read the x87 unit, which neither `float` nor `double` uses here.
    constexpr unsigned flush_results_or_operands = 0x8040;
    const unsigned control = _mm_getcsr();
    const unsigned direction = control >> 13 & 3;
    const bool flushed = (control & flush_results_or_operands) != 0;
#else
    const int rounding = std::fegetround();
    const unsigned direction = rounding == FE_TONEAREST  ? 0
                               : rounding == FE_DOWNWARD ? 1
                               : rounding == FE_UPWARD   ? 2
                                                         : 3;
    // Trying it finds flush-to-zero on any CPU, whichever register holds the switch.
    volatile float tiny = std::numeric_limits<float>::min();
    tiny = tiny / 2;
    const bool flushed = tiny == 0;
#endif
    return {static_cast<std::uint8_t>(direction * 2 + (flushed ? 1 : 0))};
}

std::string_view FloatMode::text() const {
    static constexpr std::array<std::string_view, count> texts{
        "round to nearest, denormals kept",  "round to nearest, denormals flushed",
        "round down, denormals kept",        "round down, denormals flushed",
        "round up, denormals kept",          "round up, denormals flushed",
        "round toward zero, denormals kept", "round toward zero, denormals flushed"};
    return texts[number];
}

}  // namespace forkpoint::detail
