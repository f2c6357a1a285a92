#include "inspector/intake/naming.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "inspector/layouts/named_track.hpp"
#include "inspector/layouts/programs.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/document.hpp"

namespace forkpoint::analysis {
namespace {

/// The likeliest first.
enum class Kinship : std::uint8_t { same_build, unknown, other_build };

/// A game that sets its own build id has that text in it.
bool holds_text(const std::filesystem::path& file, const std::string& text) {
    std::ifstream in(file, std::ios::binary);
    std::string window;
    for (std::string piece(std::size_t{1} << 20, '\0'); in.read(piece.data(), std::ssize(piece)).gcount() > 0;) {
        window.erase(0, window.size() - std::min(window.size(), text.size())).append(piece, 0, in.gcount());
        if (window.find(text) != std::string::npos) return true;
    }
    return false;
}

Kinship kinship_of(const std::filesystem::path& program, const detail::TrackInfo& track) {
    constexpr std::size_t shortest_linker_id = 16;
    const std::string id = linker_id_of(program);
    const std::string& recorded = track.setup.build_id;
    const auto is_this_library = [&](const auto& entry) {
        return entry.first.starts_with("build_id.") && entry.second == id;
    };
    if (!id.empty() &&
        (recorded.substr(0, recorded.find('+')) == id || std::ranges::any_of(track.environment, is_this_library)))
        return Kinship::same_build;
    if (id.empty() || recorded.size() < shortest_linker_id ||
        recorded.find_first_not_of("0123456789abcdef+") != std::string::npos)
        return Kinship::unknown;
    return holds_text(program, recorded) ? Kinship::same_build : Kinship::other_build;
}

/// What one track is to be named with.
struct Namesake {
    std::shared_ptr<const DebugLayout> layout;
    RecordedStates states = RecordedStates::named;
    std::vector<std::string> warnings{};
};

class Namer {
public:
    Namer(const Tracks& tracks, const Naming& naming, const Games& games)
        : tracks_(tracks), naming_(naming), games_(games) {}

    std::string type_of(const Track& track) const {
        return naming_.type.empty() ? formats::environment_entry(track.info(), formats::state_type_key) : naming_.type;
    }

    /// The track's own first.
    std::vector<std::filesystem::path> programs_for(const Track& track) const {
        std::vector<std::filesystem::path> programs;
        for (const std::string& argument : naming_.symbols) {
            const auto is_meant = [&](const Track& each) { return argument.starts_with(each.name() + '='); };
            const auto meant = std::ranges::find_if(tracks_, is_meant);
            if (is_meant(track)) return {formats::path_from_text(argument.substr(track.name().size() + 1))};
            programs.push_back(
                formats::path_from_text(argument.substr(meant == tracks_.end() ? 0 : meant->name().size() + 1)));
        }
        if (!programs.empty()) return programs;
        programs = programs_in(games_.command_for(track), track.info());
        for (const auto& other : games_.by_track)
            std::ranges::move(programs_in(other.second, track.info()), std::back_inserter(programs));
        return programs;
    }

    Namesake namesake_of(const Track& track) const {
        const std::string type = type_of(track);
        if (type.empty()) {
            throw formats::Error(Code::invalid_argument,
                                 fmt::format("{} does not state the type of its state; add --type NAME", track.name()));
        }
        const std::vector<std::filesystem::path> programs = programs_for(track);
        std::optional<formats::Error> failure;
        std::multimap<Kinship, std::filesystem::path> by_kinship;
        for (const std::filesystem::path& program : programs)
            by_kinship.emplace(kinship_of(program, track.info()), program);
        by_kinship.erase(Kinship::other_build);
        for (const auto& [kinship, program] : by_kinship) {
            try {
                return from(program, track, type, kinship);
            } catch (const formats::Error& error) {
                // A word of a command may name any file.
                if (!failure && (error.code() != Code::invalid_argument || !naming_.symbols.empty())) failure = error;
            }
        }
        if (naming_.may_drop_states && naming_.symbols.empty()) {
            if (auto layout = layout_in_command(games_.command_for(track), track.info(), type))
                return {std::move(layout), RecordedStates::dropped};
        }
        throw failure.value_or(no_build_among(programs, track));
    }

private:
    static Namesake from(const std::filesystem::path& program, const Track& track, const std::string& type,
                         Kinship kinship) {
        Namesake found{known_layout(program, type)};
        if (kinship == Kinship::unknown) {
            found.warnings.push_back(
                fmt::format("No build id shows that {} made {}. If it did not, the fields have the wrong names.",
                            formats::path_text(program.filename()), track.name()));
        }
        std::vector<std::string> losses;
        for (const PlacedMember& placed : placed_members(*found.layout)) {
            if (placed.member->is_a_loss) losses.push_back(placed.path);
        }
        if (!losses.empty()) {
            found.warnings.push_back(fmt::format("Not all of {} is compared: {}. `forkpoint layout` says why.", type,
                                                 abridged(listed(losses), 200)));
        }
        return found;
    }

    static formats::Error no_build_among(const std::vector<std::filesystem::path>& programs, const Track& track) {
        const auto program =
            std::ranges::find_if(programs, [](const auto& each) { return !linker_id_of(each).empty(); });
        if (program == programs.end())
            return {Code::not_found,
                    fmt::format("no program describes the state of {}; name its build with --symbols PROGRAM",
                                track.name())};
        return {Code::invalid_argument,
                fmt::format(
                    "{} is another build ({}) than the one that recorded {} ({}), so its types may lie otherwise; "
                    "name that build with --symbols PROGRAM",
                    formats::path_text(*program), linker_id_of(*program), track.name(), track.info().setup.build_id)};
    }

    const Tracks& tracks_;
    const Naming& naming_;
    const Games& games_;
};

}  // namespace

void name_states(Tracks& tracks, const Naming& naming, const Games& games, std::vector<std::string>& warnings,
                 const Progress& progress) {
    const bool is_asked_for = !naming.symbols.empty() || !naming.type.empty();
    const Namer namer(tracks, naming, games);
    const auto is_typed = [&](const Track& track) { return has_raw_states(track) && !namer.type_of(track).empty(); };
    if (!is_asked_for && ((games.command.empty() && games.by_track.empty()) || std::ranges::none_of(tracks, is_typed)))
        return;
    const auto was_named = [](const Track& track) { return track.info().environment.contains(formats::layout_key); };
    if (std::ranges::none_of(tracks, has_raw_states) && std::ranges::none_of(tracks, was_named))
        warnings.emplace_back("No state is raw bytes, so --symbols and --type have nothing to name.");
    try {
        Tracks named = tracks;
        for (Track& track : named) {
            if (!has_raw_states(track)) continue;
            Namesake found = namer.namesake_of(track);
            track = named_track(track, plain_layout(*found.layout), found.states, std::move(found.warnings), progress);
        }
        tracks = std::move(named);
    } catch (const formats::Error& error) {
        if (is_asked_for || error.code() == Code::cancelled) throw;
        warnings.push_back(fmt::format("The states stay raw bytes: {}.", error.what()));
    }
}

}  // namespace forkpoint::analysis
