// Takes the place of the tracer where there is none.

#include "formats/base/platform.hpp"
#include "inspector/blame/blame.hpp"
#include "inspector/layouts/debug_layout.hpp"
#include "inspector/symbols/build_id.hpp"

namespace forkpoint::blame {
namespace {

constexpr const char* why_no_tracer = "the tracer needs Linux on x86-64, and a Forkpoint built with libdw and Zydis";

}  // namespace

Answer climb(const Case& /*question*/) {
    Answer answer;
    answer.verdict.note("blame-unavailable", std::string("The line was not looked for: ") + why_no_tracer + '.');
    return answer;
}

std::string build_id_of(const std::filesystem::path& /*file*/, DebugFiles /*debug_files*/) {
    if (formats::on_windows) return {};
    throw formats::Error(Code::unsupported,
                         "--builds needs a Forkpoint built with libdw; name each program with --game");
}

std::vector<Write> writes_to(const Case& /*question*/, const std::string& /*path*/) {
    throw formats::Error(Code::unsupported, why_no_tracer);
}

}  // namespace forkpoint::blame

namespace forkpoint::analysis {

DebugLayout read_debug_layout(const std::filesystem::path& /*program*/, const std::string& /*type*/,
                              const std::vector<std::string>& /*referable*/) {
    throw formats::Error(Code::unsupported, "reading a type from a program needs a Forkpoint built with libdw");
}

std::string linker_id_of(const std::filesystem::path& /*file*/) {
    return {};
}

}  // namespace forkpoint::analysis
