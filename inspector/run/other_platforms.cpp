#include "inspector/run/other_platforms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "formats/base/platform.hpp"
#include "formats/base/shell_word.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/imported.hpp"
#include "formats/recording/companions.hpp"
#include "inspector/run/commands.hpp"

namespace forkpoint::analysis {
namespace {

std::string first_word_of(const detail::TrackInfo& track, const char* key) {
    const std::string entry = formats::environment_entry(track, key);
    return entry.substr(0, entry.find(' '));
}

}  // namespace

std::string other_platform_of(const detail::TrackInfo& track) {
    const std::string system = first_word_of(track, "os");
    const std::string processor = first_word_of(track, "cpu");
    if (system.empty() || processor.empty() || track.origin == detail::Origin::imported) return {};
    return system == formats::own_system && processor == formats::own_processor ? "" : system + " on " + processor;
}

std::string why_out_of_reach(const detail::TrackInfo& replay) {
    const std::string platform = other_platform_of(replay);
    return platform.empty() ? "" : "it is built for " + platform;
}

std::string launcher_advice(const formats::Track& track, const std::vector<std::string>& command) {
    const std::string platform = other_platform_of(track.info());
    if (platform.empty() || formats::on_windows || command.size() != 1) return {};
    const char* launcher = platform.starts_with("Windows") ? "wine" : platform.ends_with("arm64") ? "qemu-aarch64" : "";
    if (*launcher == 0) return {};
    return fmt::format(". If it is built for {}, as {} was, write{}", platform, track.name(),
                       formats::shell_option("--game", track.name() + '=' + join_command({launcher, command.front()})));
}

bool may_run_under_wine(const detail::TrackInfo& track, const std::vector<std::string>& command) {
    const auto is_exe = [](const std::string& word) { return formats::in_lower_case(word).ends_with(".exe"); };
    return !formats::on_windows && (first_word_of(track, "os") == "Windows" || std::ranges::any_of(command, is_exe));
}

std::map<std::string, std::string> variables_for_wine() {
    const char* own = std::getenv("WINEDLLOVERRIDES");
    return {{"WINEDLLOVERRIDES", fmt::format("winedbg.exe=;{}", own ? own : "")}};
}

void link_for_wine(formats::ReplayJob& job, const std::filesystem::path& folder) {
    int count = 0;
    const auto link = [&](std::filesystem::path& recording) {
        std::error_code error;
        const std::filesystem::path original = std::filesystem::canonical(recording, error);
        const std::filesystem::path name = folder / fmt::format("recording-{}.fprec", ++count);
        if (!error) std::filesystem::create_symlink(original, name, error);
        if (error) return;
        for (const std::string_view suffix : formats::companion_suffixes) {
            const std::filesystem::path companion = std::filesystem::path(original) += suffix;
            if (std::filesystem::exists(companion, error))
                std::filesystem::create_symlink(companion, std::filesystem::path(name) += suffix, error);
        }
        recording = name;
    };
    link(job.recording);
    std::ranges::for_each(job.lenders, link);
}

}  // namespace forkpoint::analysis
