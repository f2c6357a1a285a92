#include "inspector/gui/data/blame.hpp"

#include <algorithm>

#include "inspector/gui/data/text.hpp"
#include "inspector/model/blame_words.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/report/blame_tables.hpp"

namespace forkpoint::gui {
namespace {

constexpr std::size_t most_blamed = 24;

detail::SitePtr site_at(const analysis::Location& location) {
    return location.file.empty() ? nullptr : std::make_shared<const detail::Site>(site_of(location));
}

void add_place(Blame& blame, const QString& what, const analysis::Location& location, Tone tone = Tone::muted) {
    const detail::SitePtr site = site_at(location);
    const QString place = shown(analysis::describe(location)).section('/', -1);
    const QString function = location.function.empty() ? "" : " in " + shown(location.function);
    blame.places.rows.push_back({{{what, tone, site}, {place + function, site ? Tone::plain : Tone::muted, site}}});
}

void add_callers(Blame& blame, const analysis::Location& location) {
    const analysis::report::Table stack = analysis::report::stack_table(location, most_blamed);
    const auto own = std::ranges::find(stack.rows, true, &analysis::report::Row::pivotal);
    for (auto row = stack.rows.begin(); row != stack.rows.end(); ++row) {
        const QString what = row < own && own != stack.rows.end() ? "    within" : "    called from";
        if (row == own) continue;
        if (const auto* caller = std::get_if<analysis::Location>(&row->cells[0].link)) {
            add_place(blame, what, *caller);
        } else {
            const std::string place =
                row->cells[0].tone == analysis::report::Tone::faint ? "" : row->cells[0].text + " in ";
            blame.places.rows.push_back({{{what, Tone::muted}, {shown(place + row->cells[1].text), Tone::muted}}});
        }
    }
}

void add_variable(Blame& blame, const analysis::Variable& variable, const analysis::Contrast& runs) {
    const QString name = shown(variable.name);
    blame.places.rows.push_back(
        {{{variable.proven ? "Guilty variable" : "Candidate", Tone::heading}, {name, Tone::heading}}});
    const std::optional<analysis::Location>& beside = variable.read_at ? variable.read_at : variable.declared;
    const detail::SitePtr site = beside ? site_at(*beside) : nullptr;
    for (std::size_t run = 0; run < std::min<std::size_t>(variable.values.size(), 2); ++run) {
        // A candidate's values differ, but neither is known to be the wrong one.
        const Tone tone = !variable.proven ? Tone::muted : run == 0 ? Tone::good : Tone::diverged;
        const QString sign = !variable.proven ? "" : run == 0 ? "✓ " : "✗ ";
        const QString value =
            shown(analysis::abridged(variable.values[run], 120) + ' ' + (run == 0 ? runs.good : runs.bad));
        blame.places.rows.push_back(
            {{{run == 0 ? "    good run" : "    bad run", Tone::muted, site}, {sign + value, tone, site}}});
        blame.remarks.push_back({sign + name + " = " + value, tone, site});
    }
    for (const auto& [what, place] : {std::pair{"read", &variable.read_at},
                                      {"last written", &variable.written_at},
                                      {"declared", &variable.declared}}) {
        if (!*place) continue;
        add_place(blame, QString("    ") + what, **place);
        if (place != &beside || variable.values.empty()) {
            blame.remarks.push_back({name + " is " + what + " here", Tone::muted, site_at(**place)});
        }
    }
}

}  // namespace

Blame blame_of(const analysis::Comparison& comparison) {
    const analysis::Verdict& verdict = comparison.verdict;
    Blame blame{.places = {{"What", "Where"}}};
    std::vector<analysis::Variable> variables = verdict.variables;
    std::ranges::stable_partition(variables, &analysis::Variable::proven);
    variables.resize(std::min(variables.size(), most_blamed));
    const auto add_variables = [&](bool proven) {
        for (const analysis::Variable& variable : variables) {
            if (variable.proven == proven) add_variable(blame, variable, analysis::contrast_in(comparison));
        }
    };
    add_variables(true);
    if (verdict.location) {
        const bool is_consequence = comes_from_outside(verdict.cause) && verdict.location->how == analysis::How::record;
        add_place(blame, is_consequence ? "First seen at" : "The line", *verdict.location, Tone::heading);
        add_callers(blame, *verdict.location);
    }
    add_variables(false);
    return blame;
}

Blame blame_of(const analysis::FieldWrites& found, const std::string& track, Frame frame, const std::string& path) {
    Blame blame{shown(analysis::describe(found, track, frame, path)), {{"What", "Where"}}};
    for (const std::string& warning : found.warnings) blame.headline += ' ' + shown(warning);
    // Of very many, the last say most.
    for (std::size_t i = found.writes.size() - std::min(found.writes.size(), most_blamed); i < found.writes.size();
         ++i) {
        const analysis::Write& write = found.writes[i];
        const QString change =
            shown(analysis::abridged(write.before, 60) + " → " + analysis::abridged(write.after, 60));
        blame.places.focus = static_cast<int>(blame.places.rows.size());
        add_place(blame, QString::number(i + 1) + ": " + change, write.location, Tone::heading);
        add_callers(blame, write.location);
        blame.remarks.push_back({shown(path) + ": " + change, Tone::notable, site_at(write.location)});
    }
    return blame;
}

}  // namespace forkpoint::gui
