// A replay with the track's rollbacks goes wrong, and one without them does not. Which rollback is it?

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "inspector/diagnosis/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr std::size_t most_rollbacks_named = 3;
/// Each round of the search makes two replays, side by side. Where they are dear, it gives up after so many rounds.
constexpr int rounds_in_long_match = 3;

/// Looks among the ascending states that were loaded for the one with whose rollbacks a replay begins to go wrong.
class DamageSearch {
public:
    DamageSearch(Inquiry& inquiry, const Subject& subject, GameRun as_played, const std::set<Frame>& loaded)
        : lab_(inquiry.lab),
          baseline_(*subject.baseline.replay),
          run_(std::move(as_played)),
          loaded_(loaded.begin(), loaded.end()) {}

    /// It starts at the last, since damage is seldom old.
    std::optional<Frame> first_harmful_load(int rounds) {
        std::ptrdiff_t harmless = -1;
        std::ptrdiff_t harmful = std::ssize(loaded_);
        for (std::ptrdiff_t stride = 1; harmful - harmless > 1; stride = std::min(9 * stride, std::ssize(loaded_))) {
            if (rounds-- == 0) return {};
            const std::ptrdiff_t third = (harmful - harmless + 1) / 3;
            const std::ptrdiff_t later = std::max(harmful - (harmless < 0 ? stride : third), harmless + 1);
            const std::ptrdiff_t earlier = std::max(harmful - (harmless < 0 ? 3 * stride : 2 * third), harmless + 1);
            lab_.expect(stopping_at(loaded_[later]));
            lab_.expect(stopping_at(loaded_[earlier]));
            for (const std::ptrdiff_t tried : {later, earlier}) {
                const std::optional<bool> wrong = goes_wrong(loaded_[tried]);
                if (!wrong) return {};
                (*wrong ? harmful : harmless) = tried;
                if (!*wrong) break;
            }
            lab_.forget_expected();
        }
        // The saves that follow the rollback could be at fault as well, so it must do the damage without them.
        if (harmless < 0 || !goes_wrong(loaded_[harmless] + 1).value_or(false)) return {};
        return loaded_[harmless];
    }

private:
    GameRun stopping_at(Frame reached) const {
        GameRun run = run_;
        run.variation.schedule_until = reached;
        return run;
    }

    /// With only the rollbacks that came before this state was reached for good.
    std::optional<bool> goes_wrong(Frame reached) {
        const Trial trial = lab_.probe(stopping_at(reached));
        if (!trial.replay) return {};
        return lab_.parting(baseline_, *trial.replay).has_value();
    }

    Lab& lab_;
    const Track& baseline_;
    GameRun run_;
    std::vector<Frame> loaded_;
};

}  // namespace

std::optional<formats::Rollback> name_the_rollback(Inquiry& inquiry, const Subject& subject, const Trial& as_played) {
    const Frame miss = *subject.baseline.outcome.miss;
    const std::vector<formats::Rollback> rollbacks =
        inquiry.tracks[subject.track].rollbacks({as_played.run.variation.schedule_from.value_or(0), miss});
    if (rollbacks.empty()) return {};
    std::set<Frame> loaded;
    for (const formats::Rollback& rollback : rollbacks) loaded.insert(rollback.to);

    GameRun run = as_played.run;
    run.variation.until = miss;
    const bool searched_before = std::ranges::any_of(inquiry.findings, [](const Finding& finding) {
        return finding.code == "harmful-rollback" || finding.code == "last-rollback";
    });
    const int rounds = is_short(inquiry) ? std::numeric_limits<int>::max() : searched_before ? 0 : rounds_in_long_match;
    const std::optional<Frame> harmful = DamageSearch(inquiry, subject, run, loaded).first_harmful_load(rounds);

    std::vector<std::string> named;
    for (const formats::Rollback& rollback : rollbacks) {
        if (rollback.to != harmful.value_or(*loaded.rbegin()) || named.size() == most_rollbacks_named) continue;
        named.push_back(describe(rollback));
    }
    const std::string& track = inquiry.name(subject.track);
    if (!harmful) {
        inquiry.note("last-rollback", fmt::format("Last before state {}, {} {}.", miss, track, named.back()));
        return {};
    }
    inquiry.note(
        "harmful-rollback",
        fmt::format("The damage was done when {} {}. With only the rollbacks before that, state {} comes out right.",
                    track, fmt::join(named, "; or when it "), miss));
    return *std::ranges::find(rollbacks, *harmful, &formats::Rollback::to);
}

}  // namespace forkpoint::analysis
