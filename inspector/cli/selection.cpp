#include "inspector/cli/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/path_text.hpp"
#include "inspector/analysis/wording.hpp"

namespace forkpoint::cli {
namespace {

std::string track_names(const formats::Tracks& tracks) {
    std::vector<std::string> names = names_in(tracks);
    for (std::string& name : names) name = '"' + name + '"';
    return analysis::listed(names);
}

std::size_t named_track(const formats::Tracks& tracks, const std::string& name) {
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (tracks[i].name() == name) return i;
    }
    throw formats::Error(Code::not_found,
                         fmt::format("there is no track \"{}\"; the tracks are {}", name, track_names(tracks)));
}

}  // namespace

std::vector<std::filesystem::path> input_paths(const Arguments& arguments) {
    std::vector<std::filesystem::path> paths;
    for (const std::string& file : arguments.files) paths.push_back(formats::path_from_text(file));
    return paths;
}

formats::Tracks open_inputs(const Arguments& arguments, Console& console) {
    formats::OpenOptions options = arguments.open;
    options.progress = console.progress();
    return formats::open_tracks(input_paths(arguments), options);
}

formats::Tracks open_selected(const Arguments& arguments, Console& console) {
    formats::Tracks tracks = open_inputs(arguments, console);
    if (arguments.tracks.empty()) return tracks;
    formats::Tracks selected;
    for (auto name = arguments.tracks.begin(); name != arguments.tracks.end(); ++name) {
        const bool repeated = std::find(arguments.tracks.begin(), name, *name) != name;
        if (!repeated) selected.push_back(tracks[named_track(tracks, *name)]);
    }
    return selected;
}

std::size_t single_track(const formats::Tracks& tracks, const Arguments& arguments) {
    if (arguments.tracks.size() > 1) throw formats::Error(Code::invalid_argument, "give --track only once here");
    if (!arguments.tracks.empty()) return named_track(tracks, arguments.tracks.front());
    std::vector<std::size_t> in_file;
    std::vector<std::size_t> own;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (tracks[i].source() != formats::path_from_text(arguments.files.front())) continue;
        in_file.push_back(i);
        const detail::Origin origin = tracks[i].info().origin;
        if (origin != detail::Origin::relayed && origin != detail::Origin::replay) own.push_back(i);
    }
    if (in_file.size() == 1) return in_file.front();
    if (own.size() == 1) return own.front();
    throw formats::Error(Code::invalid_argument, fmt::format("{}: choose one of the tracks {} with --track",
                                                             arguments.files.front(), track_names(tracks)));
}

std::vector<std::string> names_in(const formats::Tracks& tracks) {
    std::vector<std::string> names;
    for (const formats::Track& track : tracks) names.push_back(track.name());
    return names;
}

std::vector<std::string> warnings_of(const formats::Tracks& tracks) {
    std::vector<std::string> warnings;
    for (const formats::Track& track : tracks) {
        for (std::string& warning : track.warnings()) {
            if (std::count(warnings.begin(), warnings.end(), warning) == 0) warnings.push_back(std::move(warning));
        }
    }
    return warnings;
}

std::string frames_text(formats::FrameRange range) {
    if (range.first == range.last) return fmt::format("frame {}", range.first);
    return fmt::format("frames {} to {}", range.first, range.last);
}

}  // namespace forkpoint::cli
