#pragma once

#include <cfenv>

#if defined(__MINGW32__) && defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace forkpoint::formats::json {

/// Gives the thread the default floating-point mode while it lives. A game may round upward or flush denormals, its
/// threads inherit that, and conversions between digits and doubles obey it.
class DefaultFloats {
public:
    DefaultFloats() {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
#if defined(__MINGW32__) && defined(__x86_64__)
        // MinGW has reset the x87 unit alone, and would not put this one's flags back.
        _mm_setcsr(_MM_MASK_MASK);
#endif
    }
    ~DefaultFloats() {
        std::fesetenv(&saved_);
#if defined(__MINGW32__) && defined(__x86_64__)
        _mm_setcsr(sse_);
#endif
    }
    DefaultFloats(const DefaultFloats&) = delete;
    DefaultFloats& operator=(const DefaultFloats&) = delete;

private:
    std::fenv_t saved_{};
#if defined(__MINGW32__) && defined(__x86_64__)
    unsigned sse_ = _mm_getcsr();
#endif
};

}  // namespace forkpoint::formats::json
