// A replay with the track's rollbacks goes wrong, and one without them does not. Which rollback is it?

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "inspector/diagnosis/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_rollbacks_named = 3;

/// Whether a replay goes wrong if it has only the rollbacks that came before this state was reached for good.
using GoesWrong = std::function<std::optional<bool>(Frame)>;

/// Of the ascending states that were loaded, the one with whose rollbacks the replay begins to go wrong. The search
/// starts at the last, since damage is seldom old.
std::optional<Frame> first_harmful_load(const std::vector<Frame>& loaded, const GoesWrong& goes_wrong) {
    std::ptrdiff_t harmless = -1;
    std::ptrdiff_t harmful = std::ssize(loaded);
    for (std::ptrdiff_t stride = 1; harmful - harmless > 1; stride = std::min(2 * stride, std::ssize(loaded))) {
        const std::ptrdiff_t tried =
            harmless < 0 ? std::max<std::ptrdiff_t>(harmful - stride, 0) : (harmless + harmful) / 2;
        const std::optional<bool> wrong = goes_wrong(loaded[tried]);
        if (!wrong) return {};
        (*wrong ? harmful : harmless) = tried;
    }
    // The saves that follow the rollback could be at fault as well, so it must do the damage without them.
    if (harmless < 0 || !goes_wrong(loaded[harmless] + 1).value_or(false)) return {};
    return loaded[harmless];
}

}  // namespace

void name_the_rollback(Inquiry& inquiry, const Subject& subject, const Trial& as_played) {
    const Frame miss = *subject.baseline.outcome.miss;
    const std::vector<formats::Rollback> rollbacks = inquiry.tracks[subject.track].rollbacks({0, miss});
    if (rollbacks.empty()) return;
    std::set<Frame> loaded;
    for (const formats::Rollback& rollback : rollbacks) loaded.insert(rollback.to);

    GameRun run = as_played.run;
    run.variation.until = miss;
    const std::optional<Frame> harmful =
        first_harmful_load({loaded.begin(), loaded.end()}, [&](Frame reached) -> std::optional<bool> {
            run.variation.schedule_until = reached;
            const std::optional<Track> replay = inquiry.lab.probe(run);
            if (!replay) return {};
            return inquiry.lab.parting(*subject.baseline.replay, *replay).has_value();
        });

    std::vector<std::string> named;
    for (const formats::Rollback& rollback : rollbacks) {
        if (rollback.to != harmful.value_or(*loaded.rbegin()) || named.size() == most_rollbacks_named) continue;
        named.push_back(describe(rollback));
    }
    const std::string& track = inquiry.name(subject.track);
    if (!harmful)
        return inquiry.note("last-rollback", fmt::format("Last before state {}, {} {}.", miss, track, named.back()));
    inquiry.note(
        "harmful-rollback",
        fmt::format("The damage was done when {} {}. With only the rollbacks before that, state {} comes out right.",
                    track, fmt::join(named, "; or when it "), miss));
}

}  // namespace forkpoint::analysis
