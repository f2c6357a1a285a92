// The page for a lead: which bugs there are, and how many matches each has cost.

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "inspector/report/html_page.hpp"
#include "inspector/workflows/triage.hpp"
#include "inspector/workflows/triage_template.hpp"

namespace forkpoint::analysis {
namespace {

using report::Data;
using report::set_list;
using report::set_optional;
using report::texts;

/// Of each list. The JSON has all.
constexpr std::size_t most_rows_listed = 200;
constexpr std::size_t most_labels_listed = 6;

template <class Items, class Convert>
void set_first_of(Data& data, const std::string& name, const Items& items, std::size_t most, Convert convert) {
    set_list(data, name, std::span(items).first(std::min(items.size(), most)), convert);
    set_optional(data, name + "_more", items.size() > most ? std::to_string(items.size() - most) : "");
}

Data tally_data(const Tally::value_type& entry) {
    return texts({{"label", entry.first}, {"times", std::to_string(entry.second)}});
}

std::string percent_of(std::size_t part, std::size_t whole) {
    return fmt::format("{:.0f}",
                       100.0 * static_cast<double>(part) / static_cast<double>(std::max<std::size_t>(whole, 1)));
}

/// What stands between backticks is a name from the game.
std::vector<Data> spans_in(const std::string& sentence) {
    std::vector<Data> spans;
    for (std::size_t from = 0, end = 0; from < sentence.size(); from = end + 1) {
        end = std::min(sentence.find('`', from), sentence.size());
        spans.push_back(
            texts({{"text", sentence.substr(from, end - from)}, {"tone", spans.size() % 2 == 1 ? "code" : ""}}));
    }
    return spans;
}

Data match_data(const MatchFiles& match) {
    Data data = texts({{"name", match.name}, {"link", TriageFolder::report_link(match.key)}});
    set_list(data, "files", match.files, [](const MatchFile& file) { return Data(file.shown); });
    return data;
}

Data group_data(const Triage& triage, const TriageGroup& group) {
    const std::size_t count = group.matches.size();
    Data data = texts({{"rank", std::to_string(&group - triage.groups.data() + 1)},
                       {"count", std::to_string(count)},
                       {"noun", count == 1 ? "match" : "matches"},
                       {"share", percent_of(count, triage.diverged())},
                       {"width", percent_of(count, triage.groups.front().matches.size())},
                       {"signature", group.example.signature},
                       {"example", TriageFolder::report_link(triage.plan.matches[group.matches.front().first].key)}});
    set_list(data, "bug", spans_in(group.example.bug), std::identity());
    set_optional(data, "fix", group.example.fix);
    set_optional(data, "location", group.example.location);
    set_first_of(data, "group_builds", group.builds, most_labels_listed, tally_data);
    set_first_of(data, "platforms", group.platforms, most_labels_listed, tally_data);
    set_first_of(data, "members", group.matches, most_rows_listed, [&](const auto& member) {
        Data each = match_data(triage.plan.matches[member.first]);
        each.set("frame", std::to_string(member.second));
        return each;
    });
    return data;
}

}  // namespace

void write_triage_index(std::ostream& out, const Triage& triage) {
    const bool is_clean = triage.groups.empty() && triage.healthy > 0 && triage.undecided.empty();
    Data page = texts(
        {{"title", triage.games.size() == 1 ? "Forkpoint triage: " + triage.games.front().first : "Forkpoint triage"},
         {"mood", !triage.groups.empty() ? "diverged"
                  : is_clean             ? "identical"
                                         : "open"},
         {"status", !triage.groups.empty() ? "≠ Desyncs"
                    : is_clean             ? "= Healthy"
                                           : "? No desync found"},
         {"headline", headline_of(triage)},
         {"version", std::string(version())}});
    const Tally totals{{"Matches", triage.plan.matches.size()},
                       {"Desynced", triage.diverged()},
                       {"Healthy", triage.healthy},
                       {"Undecided", triage.undecided.size()},
                       {"Unreadable files", triage.plan.unreadable.size()}};
    set_list(page, "totals", totals, tally_data);
    set_first_of(page, "groups", triage.groups, most_rows_listed,
                 [&](const TriageGroup& group) { return group_data(triage, group); });
    page.set("has_unknown_causes", std::ranges::any_of(triage.groups, [](const TriageGroup& group) {
                 return group.example.fix.empty() && group.example.games_stamp.empty();
             }));
    set_first_of(page, "builds", triage.builds, most_rows_listed, [&](const Tally::value_type& build) {
        const auto hit = std::ranges::find(triage.diverged_builds, build.first, &Tally::value_type::first);
        const std::size_t diverged = hit == triage.diverged_builds.end() ? 0 : hit->second;
        Data each = tally_data(build);
        each.set("diverged", std::to_string(diverged));
        each.set("share", percent_of(diverged, build.second));
        return each;
    });
    set_first_of(page, "warnings", triage.warnings, most_labels_listed, tally_data);
    set_first_of(page, "undecided", triage.undecided, most_rows_listed, [&](const Undecided& each) {
        Data data = match_data(triage.plan.matches[each.match]);
        data.set("reason", each.reason);
        return data;
    });
    set_first_of(page, "unreadable", triage.plan.unreadable, most_rows_listed, [](const Unreadable& each) {
        return texts({{"file", each.file}, {"reason", each.reason}});
    });
    set_first_of(page, "ignored", triage.plan.ignored, most_rows_listed,
                 [](const std::string& file) { return Data(file); });
    out << report::render_page(triage_style, triage_template, page);
}

}  // namespace forkpoint::analysis
