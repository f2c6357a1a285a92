#pragma once

#include "inspector/tracer/trace.hpp"

namespace forkpoint::blame {

/// Instructions that two traces run alike. Between one stretch and the next they go different ways, which the last
/// instruction of the stretch chose.
struct Stretch {
    Moment good = 0;
    Moment bad = 0;
    Moment length = 0;
};

/// For traces of one program from one place. After a branch they meet again at the first instruction through which
/// every way that either took out of the function leads.
std::vector<Stretch> common_stretches(const Trace& good, const Trace& bad, const Patience& patience);

}  // namespace forkpoint::blame
