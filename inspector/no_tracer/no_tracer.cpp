// Takes the place of the tracer where there is none.

#include "inspector/blame/blame.hpp"

namespace forkpoint::blame {
namespace {

constexpr const char* why_no_tracer = "the tracer needs Linux on x86-64, and a Forkpoint built with libdw and Zydis";

}  // namespace

Answer climb(const Case& /*question*/) {
    Answer answer;
    answer.verdict.note("blame-unavailable", std::string("The line was not looked for: ") + why_no_tracer + '.');
    return answer;
}

std::vector<Write> writes_to(const Case& /*question*/, const std::string& /*path*/) {
    throw formats::Error(Code::unsupported, why_no_tracer);
}

}  // namespace forkpoint::blame
