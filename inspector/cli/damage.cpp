#include "inspector/cli/damage.hpp"

#include <fmt/format.h>

#include "inspector/cli/json.hpp"
#include "inspector/cli/selection.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::cli {

std::string check_json(const formats::CheckResult& result) {
    const auto finding_json = [](const formats::Finding& finding) {
        return Json{{"track", finding.track.empty() ? Json() : Json(finding.track)},
                    {"frames", finding.frames ? range_json(*finding.frames) : Json()},
                    {"text", finding.text}};
    };
    return json_line({{"status", result.findings.empty() ? "sound" : "damaged"},
                      {"tracks", result.tracks},
                      {"frames", result.frames},
                      {"states", result.states},
                      {"findings", array_of(result.findings, finding_json)},
                      {"warnings", result.warnings}});
}

std::string amounts_text(const formats::CheckResult& result) {
    return fmt::format("{}, {}, {}", analysis::counted(result.tracks, "track"),
                       analysis::counted(result.frames, "frame"), analysis::counted(result.states, "state"));
}

std::string findings_text(const formats::CheckResult& result) {
    std::string text;
    for (const formats::Finding& finding : result.findings) {
        std::string place = finding.track;
        if (finding.frames) place += (place.empty() ? "" : ", ") + frames_text(*finding.frames);
        text += line("  " + place + (place.empty() ? "" : ": ") + finding.text);
    }
    return text;
}

}  // namespace forkpoint::cli
