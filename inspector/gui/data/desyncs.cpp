#include "inspector/gui/data/desyncs.hpp"

#include <algorithm>

namespace forkpoint::gui {
namespace {

std::vector<KeyRollback> key_rollbacks(const formats::Tracks& tracks, const analysis::Comparison& comparison) {
    std::vector<KeyRollback> found;
    for (std::size_t i = 0; i < tracks.size(); ++i) {
        if (const auto& guilty = comparison.verdict.rollback) {
            if (guilty->track == tracks[i].name()) found.push_back({i, guilty->from, guilty->to, true});
        } else if (comparison.first_diverging_frame > 0) {
            const Frame tick = *comparison.first_diverging_frame - 1;
            const auto near = tracks[i].rollbacks({tick - tracks[i].summary().longest_rollback, tick});
            const auto last = std::ranges::max_element(near, {}, &formats::Rollback::from);
            if (last != near.end() && last->from > tick) found.push_back({i, last->from, last->to});
        }
    }
    return found;
}

}  // namespace

std::shared_ptr<const Judgement> judge(const formats::Tracks& tracks, analysis::Diagnosis comparison,
                                       const analysis::Games* games) {
    Judgement judgement{.rollbacks = key_rollbacks(tracks, comparison)};
    const auto& log = comparison.log;
    // Where no run came off, the user has yet to name the right program.
    const bool has_run = std::ranges::any_of(log, [](const auto& run) { return run.outcome.failure.ok(); });
    judgement.wants_diagnosis =
        !comparison.sides.empty() &&
        (has_run ? comparison.verdict.wants_game : analysis::game_may_tell_more(tracks, comparison));
    judgement.comparison = std::move(comparison);
    if (games) {
        judgement.games = {games->command};
        for (const auto& own : games->by_track) judgement.games.push_back(own.second);
    }
    return std::make_shared<const Judgement>(std::move(judgement));
}

std::vector<Desync> desyncs_in(const analysis::Comparison& comparison, Frame from) {
    const std::vector<formats::FrameRange>& diverged = comparison.diverged_ranges;
    std::vector<Desync> desyncs{{from, diverged.empty() ? formats::FrameRange{0, -1} : diverged.front()}};
    auto compared = comparison.compared.begin();
    for (std::size_t i = 1; i < diverged.size(); ++i) {
        // A stretch that ends at a gap may well go on behind it.
        while (compared != comparison.compared.end() && compared->last <= diverged[i - 1].last) ++compared;
        const Frame next = compared == comparison.compared.end() ? diverged[i].first
                                                                 : std::max(compared->first, diverged[i - 1].last + 1);
        if (next < diverged[i].first) desyncs.push_back({next, diverged[i]});
        desyncs.back().frames.last = diverged[i].last;
    }
    return desyncs;
}

std::size_t nearest_desync(const std::vector<Desync>& desyncs, Frame frame) {
    const auto next = std::partition_point(desyncs.begin() + 1, desyncs.end(),
                                           [&](const Desync& desync) { return desync.frames.first < frame; });
    const bool is_nearer = next != desyncs.end() && next->frames.first - frame <= frame - next[-1].frames.last;
    return static_cast<std::size_t>(next - desyncs.begin()) - (is_nearer ? 0 : 1);
}

}  // namespace forkpoint::gui
