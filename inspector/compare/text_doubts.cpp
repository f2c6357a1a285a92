// Reading a text log leaves lines out, by rules that can be wrong. None of that may pass for a plain "identical".

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "formats/base/shell_word.hpp"
#include "formats/import/imported.hpp"
#include "formats/text/text_track.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

void warn_once(Comparison& comparison, std::string text) {
    if (std::ranges::count(comparison.warnings, text) == 0) comparison.warnings.push_back(std::move(text));
}

/// The first frame that both have, that one may have run on guesses, and that differs.
std::optional<Frame> first_differing_guess(const Judge& judge, TrackPair pair) {
    const Track& a = judge.tracks()[pair.a];
    const Track& b = judge.tracks()[pair.b];
    if (!a.summary().frames || !b.summary().frames) return {};
    const FrameRange guesses{std::min(a.summary().frames->last, b.summary().frames->last) + 1,
                             std::min(a.summary().last_recorded, b.summary().last_recorded)};
    if (guesses.first > guesses.last) return {};
    std::map<Frame, std::vector<std::uint64_t>> hashes;
    for (const Track* track : {&a, &b}) {
        for (const detail::FrameHead& head : track->heads(guesses)) {
            if (head.hash) hashes[head.frame].push_back(*head.hash);
        }
    }
    const TextPair& text = judge.text_pair(pair);
    for (const auto& [frame, own] : hashes) {
        const bool differs = own.size() == 2 ? own[0] != own[1] : !text.are_samples;
        if (differs && !judge.is_cut(pair, frame)) return frame;
    }
    return {};
}

void warn_about_ends(Comparison& comparison, const Track& track, const Track& other) {
    if (!track.summary().frames || !other.summary().frames) return;
    const FrameRange own{track.summary().frames->first, track.summary().last_recorded};
    const FrameRange others{other.summary().frames->first, other.summary().last_recorded};
    if (own.first < others.first)
        warn_once(comparison, fmt::format("{} begins at frame {}, and {} at {}.", track.name(), own.first, other.name(),
                                          others.first));
    if (own.last < others.last)
        warn_once(comparison,
                  fmt::format("{} ends at frame {}, and {} at {}.", track.name(), own.last, other.name(), others.last));
}

}  // namespace

std::optional<TextFacts> text_facts_of(const Tracks& tracks) {
    if (std::ranges::none_of(tracks, is_text)) return {};
    const auto require_alike = [&](const auto& test, const char* sentence) {
        const auto with = std::ranges::find_if(tracks, test);
        const auto without = std::ranges::find_if_not(tracks, test);
        if (with == tracks.end() || without == tracks.end()) return;
        const std::string options = formats::environment_entry(with->info(), formats::text::read_with_key);
        throw formats::Error(Code::invalid_argument, fmt::format(fmt::runtime(sentence), with->name(), without->name(),
                                                                 options.empty() ? "its frames" : options));
    };
    const auto has_frames = [](const Track& track) { return !formats::is_dump(track.info()); };
    require_alike(is_text, "{0} is a text log and {1} is not, so they cannot be compared; compare files of one kind");
    require_alike(has_frames, "{0} was read with {2}, and {1} as one state; read both alike");
    require_alike(
        [](const Track& track) { return track.info().environment.contains(formats::text::hex_key); },
        "the frame numbers of {0} were read as hex and those of {1} were not; compare or pack the logs together");
    return TextFacts{
        .has_frames = has_frames(tracks.front()),
        .has_passes = std::ranges::any_of(tracks, [](const Track& track) { return track.summary().rollbacks > 0; })};
}

void doubt_text_logs(Comparison& comparison, const Judge& judge) {
    const Tracks& tracks = judge.tracks();
    std::vector<std::string>& doubts = comparison.text->doubts;
    std::set<Frame> cut;
    std::optional<Frame> guess;
    bool are_samples = false;
    for (const TrackPair pair : judge.pairs()) {
        const TextPair& text = judge.text_pair(pair);
        for (const CutFrame& each : text.cuts) {
            cut.insert(each.frame);
            warn_once(
                comparison,
                fmt::format("{} has only the {} of frame {}, as if {} had cut it off, so that frame was left out.",
                            tracks[each.track].name(), each.is_first ? "end" : "start", each.frame,
                            each.is_first ? "a ring buffer" : "a crash"));
        }
        if (text.are_samples && text.lone_frames > 0) {
            are_samples = true;
            warn_once(comparison,
                      fmt::format("Only one of {} and {} has {}, from frame {} on. Those were not compared.",
                                  tracks[pair.a].name(), tracks[pair.b].name(), counted(text.lone_frames, "frame"),
                                  text.first_lone_frame));
        }
        if (comparison.diverged || !comparison.text->has_frames) continue;
        if (const std::optional<Frame> frame = first_differing_guess(judge, pair))
            guess = std::min(*frame, guess.value_or(*frame));
        warn_about_ends(comparison, tracks[pair.a], tracks[pair.b]);
        warn_about_ends(comparison, tracks[pair.b], tracks[pair.a]);
    }
    const auto is_mostly_dropped = [](const Track& track) {
        return track.info().environment.contains(formats::text::mostly_dropped_key);
    };
    if (std::ranges::any_of(tracks, is_mostly_dropped)) doubts.emplace_back("most lines were dropped as re-simulated");
    if (comparison.diverged) return;
    std::vector<FrameRange> ranges;
    for (const Frame frame : cut) ranges.push_back({frame, frame});
    if (!cut.empty())
        doubts.push_back(
            fmt::format("{} {} cut short and left out", describe_frames(ranges), cut.size() == 1 ? "was" : "were"));
    if (are_samples) doubts.emplace_back("frames that only one log has were left out");
    if (!guess) return;
    doubts.push_back(fmt::format("frame {}, which may still be a guess, differs", *guess));
    comparison.warnings.push_back(fmt::format(
        "Frame {} differs. It is so near the end of a log with rollbacks that it may have run on wrong guesses. If "
        "nothing was re-simulated, add --no-rollbacks.",
        *guess));
}

void advise_on_text_logs(Comparison& comparison, const Tracks& tracks) {
    TextFacts& facts = *comparison.text;
    std::map<std::string, std::size_t> unused;
    for (const Track& track : tracks) {
        for (const detail::Note& note : track.notes()) {
            if (note.kind == formats::text::unused_note) ++unused[note.text];
            if (note.kind == formats::text::dropped_note && !comparison.diverged)
                comparison.warnings.push_back(fmt::format("On {}, {}.", track.name(), note.text));
        }
    }
    for (const auto& [pattern, count] : unused) {
        if (count == tracks.size())
            comparison.warnings.push_back(
                fmt::format("--strip-regex {} matches no line. Check its spelling.", formats::shell_word(pattern)));
    }
    const auto is_in_parts = [](const Track& track) {
        return formats::environment_entry(track.info(), formats::text::frames_key) == formats::text::frames_by_size;
    };
    if (std::ranges::any_of(tracks, is_in_parts))
        comparison.warnings.emplace_back(
            "The logs are too long for one state, so they were compared in parts of about 16 MiB, which stand for "
            "frames.");

    const bool strips =
        std::ranges::any_of(facts.suggestions, [](const auto& each) { return each.first == "strip-regex"; });
    std::map<std::string, std::string> hints;
    for (const Track& track : tracks) {
        for (const auto& [key, value] : track.info().environment) {
            if (!facts.has_frames && key.starts_with(formats::text::try_key))
                hints.emplace(key.substr(formats::text::try_key.size()), value);
        }
    }
    if (strips) hints.erase("strip-regex");
    if (hints.contains("line-prefix")) facts.suggestions.clear();
    const bool finds_frames = hints.size() > hints.count("strip-regex");
    facts.suggestions.insert(facts.suggestions.begin(), hints.begin(), hints.end());
    if (facts.suggestions.empty()) return;
    std::string& step = comparison.verdict.next_step;
    step = finds_frames ? "The lines seem to carry frame numbers. To compare frame by frame, add:"
                        : "To leave out the time stamps, add:";
    for (const auto& [name, value] : facts.suggestions) step += formats::shell_option("--" + name, value);
}

}  // namespace forkpoint::analysis
