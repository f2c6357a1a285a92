#include "inspector/cli/selection.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "inspector/model/wording.hpp"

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

formats::OpenOptions reading_options(const Inputs& inputs, Console& console) {
    formats::OpenOptions options = inputs.open;
    options.progress = console.progress();
    return options;
}

}  // namespace

Options input_options(Inputs& inputs, Files files, const std::string& track_help) {
    Option file = required(
        list_option("FILE", inputs.files, "", "A recording, a log or a dump; or a folder or archive of those"));
    if (files == Files::several) file.arity = Arity::rest;
    Options options =
        joined({{file, match_option(inputs.match, "Only this one of the matches that a log holds, counted from 1")},
                log_options(inputs.open)});
    if (!track_help.empty()) options.push_back(list_option("--track", inputs.tracks, "NAME", track_help));
    return options;
}

std::vector<std::filesystem::path> input_paths(const Inputs& inputs) {
    std::vector<std::filesystem::path> paths;
    for (const std::string& file : inputs.files) paths.push_back(formats::path_from_text(file));
    return paths;
}

std::vector<formats::Tracks> open_each_match(const Inputs& inputs, Console& console) {
    auto matches = formats::open_matches(input_paths(inputs), reading_options(inputs, console));
    if (inputs.match > matches.size()) {
        throw formats::Error(Code::not_found,
                             fmt::format("there is no match {}; the files hold {}", *inputs.match,
                                         matches.size() == 1 ? "only one" : std::to_string(matches.size())));
    }
    return matches;
}

formats::Tracks open_one_match(const Inputs& inputs, Console& console) {
    std::vector<formats::Tracks> matches = open_each_match(inputs, console);
    if (matches.size() > 1 && !inputs.match) {
        throw formats::Error(Code::invalid_argument,
                             fmt::format("the files hold {} matches; choose one with --match", matches.size()));
    }
    return std::move(matches[inputs.match.value_or(1) - 1]);
}

formats::Tracks open_inputs(const Inputs& inputs, Console& console) {
    if (inputs.match) return std::move(open_each_match(inputs, console)[*inputs.match - 1]);
    return formats::open_tracks(input_paths(inputs), reading_options(inputs, console));
}

formats::Tracks open_selected(const Inputs& inputs, Console& console) {
    return selected(open_inputs(inputs, console), inputs);
}

formats::Tracks named(formats::Tracks tracks, const analysis::Naming& naming, Console& console) {
    std::vector<std::string> warnings;
    analysis::name_states(tracks, naming, {}, warnings, console.progress());
    console.warn(warnings);
    return tracks;
}

ChosenMatch choose_match(const Inputs& inputs, analysis::CompareOptions options, Console& console) {
    options.progress = console.progress();
    std::vector<formats::Tracks> matches = open_each_match(inputs, console);
    analysis::ReportContext context{.files = input_paths(inputs)};
    context.matches.resize(matches.size());
    if (inputs.match) {
        context.shown_match = *inputs.match - 1;
    } else if (matches.size() > 1) {
        for (std::size_t i = 0; i < matches.size(); ++i) {
            // A peer may have left before a later match, so only the first must have every track that is named.
            if (i > 0 && !inputs.tracks.empty()) {
                std::erase_if(matches[i], [&](const formats::Track& track) {
                    return std::ranges::count(inputs.tracks, track.name()) == 0;
                });
            } else {
                matches[i] = selected(std::move(matches[i]), inputs);
            }
            if (matches[i].empty()) continue;
            context.matches[i] = analysis::compare_match(matches[i], options);
        }
        context.shown_match = analysis::match_to_show(context.matches);
        return {std::move(matches[context.shown_match]), std::move(context)};
    }
    return {selected(std::move(matches[context.shown_match]), inputs), std::move(context)};
}

formats::Tracks selected(formats::Tracks tracks, const Inputs& inputs) {
    if (inputs.tracks.empty()) return tracks;
    formats::Tracks chosen;
    for (auto name = inputs.tracks.begin(); name != inputs.tracks.end(); ++name) {
        const bool repeated = std::find(inputs.tracks.begin(), name, *name) != name;
        if (!repeated) chosen.push_back(tracks[named_track(tracks, *name)]);
    }
    return chosen;
}

std::size_t single_track(const formats::Tracks& tracks, const Inputs& inputs) {
    if (inputs.tracks.size() > 1) throw formats::Error(Code::invalid_argument, "give --track only once here");
    if (!inputs.tracks.empty()) return named_track(tracks, inputs.tracks.front());
    std::vector<std::size_t> in_file;
    std::vector<std::size_t> own;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (!formats::lies_within(tracks[i].source(), formats::path_from_text(inputs.files.front()))) continue;
        in_file.push_back(i);
        const detail::Origin origin = tracks[i].info().origin;
        if (origin != detail::Origin::relayed && origin != detail::Origin::replay) own.push_back(i);
    }
    if (in_file.size() == 1) return in_file.front();
    if (own.size() == 1) return own.front();
    throw formats::Error(Code::invalid_argument, fmt::format("{}: choose one of the tracks {} with --track",
                                                             inputs.files.front(), track_names(tracks)));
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
