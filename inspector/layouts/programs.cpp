#include "inspector/layouts/programs.hpp"

#include <cstdlib>
#include <map>
#include <mutex>
#include <sstream>
#include <variant>

#include "formats/base/path_text.hpp"

namespace forkpoint::analysis {
namespace {

std::filesystem::path file_that_runs(const std::string& word) {
    const char* folders = std::getenv("PATH");
    std::istringstream list(folders && word.find('/') == std::string::npos ? folders : "");
    std::error_code ignored;
    for (std::string folder; std::getline(list, folder, ':');) {
        std::filesystem::path file = formats::path_from_text(folder) / formats::path_from_text(word);
        if (std::filesystem::is_regular_file(file, ignored)) return file;
    }
    return formats::path_from_text(word);
}

}  // namespace

std::vector<std::filesystem::path> programs_in(const std::vector<std::string>& command,
                                               const detail::TrackInfo& track) {
    constexpr std::string_view prefix = "build_id.";
    std::vector<std::filesystem::path> programs;
    const auto add = [&](const std::filesystem::path& file) {
        std::error_code ignored;
        const bool exists = std::filesystem::is_regular_file(file, ignored);
        if (exists) programs.push_back(file);
        return exists;
    };
    for (std::size_t word = command.size(); word-- > 0;) {
        const std::filesystem::path program =
            word == 0 ? file_that_runs(command[word]) : formats::path_from_text(command[word]);
        if (!add(program)) continue;
        for (const auto& entry : track.environment) {
            if (!entry.first.starts_with(prefix)) continue;
            const std::filesystem::path library = formats::path_from_text(entry.first.substr(prefix.size())).filename();
            for (const char* folder : {"", "lib", "../lib"}) add(program.parent_path() / folder / library);
        }
    }
    return programs;
}

std::shared_ptr<const DebugLayout> known_layout(const std::filesystem::path& program, const std::string& type) {
    using Key = std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::string>;
    static std::mutex mutex;
    static std::map<Key, std::variant<std::shared_ptr<const DebugLayout>, formats::Error>> known;
    std::error_code ignored;
    const Key key{program, std::filesystem::last_write_time(program, ignored), type};
    const std::lock_guard lock(mutex);
    auto found = known.find(key);
    try {
        if (found == known.end())
            found = known.emplace(key, std::make_shared<const DebugLayout>(read_debug_layout(program, type))).first;
    } catch (const formats::Error& error) {
        found = known.emplace(key, error).first;
    }
    if (const auto* error = std::get_if<formats::Error>(&found->second)) throw *error;
    return std::get<0>(found->second);
}

std::shared_ptr<const DebugLayout> layout_in_command(const std::vector<std::string>& command,
                                                     const detail::TrackInfo& track, const std::string& type) {
    for (const std::filesystem::path& program : programs_in(command, track)) {
        try {
            return known_layout(program, type);
        } catch (const formats::Error&) {
            continue;
        }
    }
    return nullptr;
}

}  // namespace forkpoint::analysis
