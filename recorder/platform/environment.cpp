#include "recorder/platform/environment.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <clocale>
#include <cstring>
#include <ctime>
#include <set>
#include <thread>

#if defined(_M_X64) || defined(_M_IX86)
#include <intrin.h>
#elif defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "formats/base/folders.hpp"
#include "formats/base/path_text.hpp"
#include "formats/base/platform.hpp"
#include "formats/base/traits.hpp"
#include "recorder/platform/fingerprint.hpp"
#include "recorder/platform/float_mode.hpp"
#include "recorder/platform/modules.hpp"
#include "recorder/platform/system.hpp"

namespace forkpoint::detail {
namespace {

/// Names the shared library that holds the game, if the executable does not.
constexpr const char* game_library_key = "game_library";

std::string cpu_name() {
#if defined(_M_X64) || defined(_M_IX86) || defined(__x86_64__) || defined(__i386__)
    std::array<char, 49> brand{};
    for (unsigned part = 0; part < 3; ++part) {
        std::array<unsigned, 4> words{};
#if defined(_MSC_VER)
        __cpuid(reinterpret_cast<int*>(words.data()), static_cast<int>(0x80000002 + part));
#else
        __get_cpuid(0x80000002 + part, &words[0], &words[1], &words[2], &words[3]);
#endif
        std::memcpy(&brand[part * sizeof words], words.data(), sizeof words);
    }
    std::string name = fmt::format("{} {}", formats::own_processor, brand.data());
    name.erase(name.find_last_not_of(' ') + 1);
    return name;
#else
    return std::string(formats::own_processor);
#endif
}

/// The two parts of the locale that can change a simulation: how numbers are read, and how text is sorted.
std::string locale_name() {
    const std::string numbers = locale_of(LC_NUMERIC);
    const std::string sorting = locale_of(LC_COLLATE);
    return numbers == sorting ? numbers : fmt::format("numbers {}, sorting {}", numbers, sorting);
}

std::string file_name_of(const Module& module) {
    return formats::path_text(module.path.filename());
}

bool lies_under_folder_of(const Module& library, const Module& other) {
    std::error_code ignored;
    const std::filesystem::path folder = std::filesystem::canonical(other.path, ignored).parent_path();
    const std::filesystem::path file = std::filesystem::canonical(library.path, ignored);
    return folder.has_relative_path() &&
           std::mismatch(folder.begin(), folder.end(), file.begin(), file.end()).first == folder.end();
}

void add_modules(TrackInfo& info, const std::vector<Module>& modules, const Module* game_library) {
    if (modules.empty()) return;
    const Module& executable = modules.front();
    std::set<std::string> names;
    for (const Module& library : std::span(modules).subspan(1)) {
        names.insert(file_name_of(library));
        // A launcher may record a game whose rules lie in a library that was shipped with it.
        if (!library.build_id.empty() && (&library == game_library || lies_under_folder_of(library, executable))) {
            info.environment.try_emplace("build_id." + file_name_of(library), library.build_id);
        }
    }
    info.environment.try_emplace("libraries", fmt::format("{}", fmt::join(names, " ")));
    if (game_library) info.environment.try_emplace(game_library_key, file_name_of(*game_library));
    if (!info.setup.build_id.empty()) return;
    if (!game_library) {
        info.setup.build_id = executable.build_id;
    } else if (!game_library->build_id.empty()) {
        // The launcher's alone would vouch for two builds of the game being one.
        info.setup.build_id = executable.build_id + "+" + game_library->build_id;
    }
}

void add_machine(TrackInfo& info) {
    info.environment.insert({{"cpu", cpu_name()},
                             {"cores", std::to_string(std::thread::hardware_concurrency())},
                             {"floating_point", std::string(FloatMode::current().text())},
                             {"locale", locale_name()},
                             {"os", os_name()},
                             {"started", fmt::format("{:%Y-%m-%dT%H:%M:%S}Z", fmt::gmtime(std::time(nullptr)))}});
}

/// The first shared library that `matches`, or null.
template <class Matches>
const Module* find_library(const std::vector<Module>& modules, const Matches& matches) {
    const auto found = std::find_if(modules.begin() + (modules.empty() ? 0 : 1), modules.end(), matches);
    return found == modules.end() ? nullptr : &*found;
}

}  // namespace

void add_environment(TrackInfo& info, const RecorderOptions& options, std::string_view api) {
    const Toolchain& game = options.built_with;
    add_machine(info);
    info.environment.try_emplace("api", api);
    if (game.compiler) info.environment.try_emplace("compiler", game.compiler);
    if (game.standard_library) info.environment.try_emplace("standard_library", game.standard_library);
    info.environment.merge(arithmetic_of(game.arithmetic));
    info.environment.merge(math_functions_of(game.arithmetic));
    if (!options.source_root.empty())
        info.environment["source_root_hash"] = formats::source_root_hash(options.source_root);
    const std::vector<Module> modules = loaded_modules(game.compiler);
    add_modules(info, modules, find_library(modules, [](const Module& module) { return module.holds_address; }));
}

void add_replay_environment(TrackInfo& info, const TrackInfo& recorded, const Toolchain& game) {
    add_machine(info);
    info.environment.merge(arithmetic_of(game.arithmetic));
    info.environment.merge(math_functions_of(game.arithmetic));
    if (game.standard_library) info.environment.try_emplace("standard_library", game.standard_library);
    const auto name = recorded.environment.find(game_library_key);
    const auto holds_game = [&](const Module& module) {
        return name != recorded.environment.end() &&
               (file_name_of(module) == name->second ||
                (!module.build_id.empty() && recorded.setup.build_id.ends_with("+" + module.build_id)));
    };
    const std::vector<Module> modules = loaded_modules(nullptr);
    add_modules(info, modules, find_library(modules, holds_game));
    if (info.setup.build_id.empty() || info.setup.build_id != recorded.setup.build_id) return;
    for (const auto& entry : recorded.environment) {
        if (entry.first == "compiler" || entry.first == "standard_library" ||
            std::ranges::count(formats::trait::all, entry.first) != 0)
            info.environment[entry.first] = entry.second;
    }
}

}  // namespace forkpoint::detail
