#pragma once

#include <cfenv>

namespace forkpoint::formats::json {

/// Gives the thread the default floating-point mode while it lives. A game may round upward or flush denormals, its
/// threads inherit that, and conversions between digits and doubles obey it.
class DefaultFloats {
public:
    DefaultFloats() {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    ~DefaultFloats() { std::fesetenv(&saved_); }
    DefaultFloats(const DefaultFloats&) = delete;
    DefaultFloats& operator=(const DefaultFloats&) = delete;

private:
    std::fenv_t saved_{};
};

}  // namespace forkpoint::formats::json
