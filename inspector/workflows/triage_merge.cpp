#include <fmt/format.h>

#include <algorithm>

#include "formats/base/output_file.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/workflows/triage.hpp"

namespace forkpoint::analysis {
namespace {

class Counts {
public:
    void add(const std::vector<std::string>& names) {
        for (const std::string& name : names) ++counts_[name];
    }
    Tally tally() const {
        Tally sorted(counts_.begin(), counts_.end());
        std::ranges::stable_sort(sorted, std::greater(), &Tally::value_type::second);
        return sorted;
    }

private:
    std::map<std::string, std::size_t> counts_;
};

struct GrowingGroup {
    TriageGroup group;
    Counts builds{};
    Counts platforms{};
};

}  // namespace

Triage gather_triage(Intake plan, const TriageFolder& out) {
    Triage triage{std::move(plan)};
    std::map<std::string, GrowingGroup> groups;
    Counts games;
    Counts builds;
    Counts diverged_builds;
    Counts warnings;
    for (std::size_t index = 0; index < triage.plan.matches.size(); ++index) {
        const std::optional<MatchSummary> summary = out.summary_of(triage.plan.matches[index].key);
        if (!summary) {
            ++triage.pending;
            triage.undecided.push_back({index, "Its job has not been done."});
            continue;
        }
        if (!summary->game.empty()) games.add({summary->game});
        builds.add(summary->builds);
        if (summary->status == MatchStatus::identical) {
            ++triage.healthy;
            continue;
        }
        warnings.add(summary->warnings);
        if (summary->status != MatchStatus::diverged) {
            const bool is_alone = summary->status == MatchStatus::alone;
            triage.undecided.push_back(
                {index, is_alone ? "No other peer's file was found for it, and it shows no fault by itself."
                                 : summary->headline});
            continue;
        }
        GrowingGroup& growing = groups.try_emplace(summary->signature, TriageGroup{*summary}).first->second;
        growing.group.matches.emplace_back(index, summary->frame);
        growing.builds.add(summary->builds);
        growing.platforms.add(summary->platforms);
        diverged_builds.add(summary->builds);
    }
    for (auto& [signature, growing] : groups) {
        growing.group.builds = growing.builds.tally();
        growing.group.platforms = growing.platforms.tally();
        triage.groups.push_back(std::move(growing.group));
    }
    std::ranges::stable_sort(triage.groups, std::greater(),
                             [](const TriageGroup& group) { return group.matches.size(); });
    triage.games = games.tally();
    triage.builds = builds.tally();
    triage.diverged_builds = diverged_builds.tally();
    triage.warnings = warnings.tally();
    return triage;
}

Triage merge_triage(Intake plan, const TriageFolder& out) {
    Triage triage = gather_triage(std::move(plan), out);
    formats::write_whole(out.index(), [&](std::ostream& stream) { write_triage_index(stream, triage); });
    return triage;
}

std::string headline_of(const Triage& triage) {
    const std::size_t all = triage.plan.matches.size();
    if (all == 0) return "No match was found.";
    const std::string matches = all == 1 ? "1 match" : fmt::format("{} matches", all);
    if (triage.groups.empty()) return fmt::format("No desync shows in {}.", matches);
    return fmt::format("{} of {} desynced, in {}.", triage.diverged(), matches,
                       counted(std::ssize(triage.groups), "group"));
}

}  // namespace forkpoint::analysis
