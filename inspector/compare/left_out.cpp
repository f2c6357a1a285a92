// What a game left out of its state on purpose is the first suspect, wherever the cause lies outside the state.

#include <fmt/format.h>

#include <algorithm>

#include "core/state/hidden_members.hpp"
#include "inspector/compare/compare.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using detail::Hiding;

constexpr std::string_view left_out_code = "left-out";
constexpr std::size_t members_in_a_sentence = 6;

/// The kinds of member that could explain the verdict, the likeliest first.
std::vector<Hiding> kinds_to_suspect(const Verdict& verdict) {
    const bool by_rollback = verdict.cause == Cause::snapshot_incomplete
                                 ? !verdict.has("adoption-reproduces")
                                 : verdict.cause == Cause::undetermined && verdict.has("passes-disagree");
    if (by_rollback) return {Hiding::skipped, Hiding::local_pointer};
    // Any of them may differ between peers, and none comes along with a state that is adopted.
    const bool by_peer = verdict.cause == Cause::snapshot_incomplete || verdict.cause == Cause::seat_dependent ||
                         verdict.cause == Cause::unrecorded_influence ||
                         (verdict.cause == Cause::undetermined && verdict.has("unguarded"));
    if (by_peer) return {Hiding::skipped, Hiding::local_value, Hiding::local_pointer};
    return {};
}

std::string_view why_suspect(Hiding hiding) {
    switch (hiding) {
        case Hiding::skipped: return "skipped, so no load rewinds it and no peer is compared in it";
        case Hiding::local_pointer:
            return "local, so it is neither compared nor sent, and if it points to something, no load rewinds that";
        case Hiding::local_value: break;
    }
    return "local, so it is neither compared nor sent";
}

void add_candidates(Verdict& verdict, std::vector<std::string> names, std::string_view why) {
    for (const std::string& name : names) verdict.variables.push_back({.name = name});
    const bool several = names.size() > 1;
    if (const std::size_t all = names.size(); all > members_in_a_sentence) {
        names.resize(members_in_a_sentence - 1);
        names.push_back(fmt::format("{} more", all - names.size()));
    }
    verdict.note("left-out", fmt::format("{} {}. {} is {}.", listed(names),
                                         several ? "are candidates" : "is a candidate", several ? "Each" : "It", why));
}

}  // namespace

void suspect_what_is_left_out(Comparison& comparison, const Tracks& tracks) {
    Verdict& verdict = comparison.verdict;
    std::erase_if(verdict.findings, [](const Finding& each) { return each.code == left_out_code; });
    // Those of an earlier call are known by nothing but their name.
    std::erase_if(verdict.variables, [](const Variable& each) { return each == Variable{.name = each.name}; });
    const bool is_explained = verdict.mechanism != Mechanism::none ||
                              std::ranges::any_of(verdict.variables, &Variable::proven) ||
                              (verdict.location && verdict.location->how == How::read);
    if (is_explained) return;
    const std::vector<Hiding> kinds = comparison.diverged ? kinds_to_suspect(verdict) : std::vector<Hiding>();
    if (kinds.empty()) return;
    // These bytes are recorded, so only those that were seen to differ can be at fault.
    if (comparison.other_bytes && comparison.other_bytes->offset) {
        add_candidates(verdict, {fmt::format("state+{}", *comparison.other_bytes->offset)},
                       "outside the layout, and differed before the fields did");
    }
    for (const Hiding kind : kinds) {
        std::vector<std::string> names;
        for (const Track& track : tracks) {
            for (std::string& name : detail::hidden_members(track.info().environment, kind)) {
                if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
            }
        }
        if (!names.empty()) add_candidates(verdict, std::move(names), why_suspect(kind));
    }
}

}  // namespace forkpoint::analysis
