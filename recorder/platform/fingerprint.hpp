#pragma once

// How a game computes where the language leaves that open. The thread's floating-point mode has no part in the
// results, and is left as it is.

#include <map>
#include <string>

namespace forkpoint::detail {

/// The game's own copy of forkpoint_detail_arithmetic. If it is null, the results are empty.
using Arithmetic = int (*)(int question, const double* in, double* out);

/// The entries of formats::trait::all.
std::map<std::string, std::string> arithmetic_of(Arithmetic game);
/// An entry for each function of the C library that may round as it likes.
std::map<std::string, std::string> math_functions_of(Arithmetic game);

}  // namespace forkpoint::detail
