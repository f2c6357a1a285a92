#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "inspector/model/wording.hpp"
#include "inspector/report/blame_tables.hpp"
#include "inspector/report/figures.hpp"
#include "inspector/report/html_page.hpp"
#include "inspector/report/html_template.hpp"
#include "inspector/report/report.hpp"
#include "inspector/report/timeline.hpp"
#include "inspector/views/spread.hpp"

namespace forkpoint::analysis::report {
namespace {

constexpr std::size_t most_leading_fields = 8;
/// A longer table of details is folded.
constexpr std::size_t most_open_rows = 12;
/// A number or a place reads wrongly once it is broken across lines.
constexpr std::size_t longest_unbroken_code = 40;

Data plain_data(const std::string& text) {
    return text;
}

std::string tone_class(Tone tone) {
    return tone == Tone::code ? "code" : tone == Tone::faint ? "faint" : "";
}

std::string percent(double share) {
    return fmt::format("{:.3f}", share);
}

Data fact_data(const Fact& fact) {
    return texts({{"label", fact.label}, {"text", fact.text}, {"tone", tone_class(fact.tone)}});
}

Data cell_data(const Cell& cell) {
    const bool stays_whole = cell.tone == Tone::code && cell.text.size() <= longest_unbroken_code;
    Data data = texts({{"text", cell.text}, {"tone", tone_class(cell.tone) + (stays_whole ? " whole" : "")}});
    set_optional(data, "aside", cell.aside);
    data.set("is_odd", cell.odd);
    return data;
}

Data row_data(const Row& row) {
    Data data = texts({{"kind", fmt::format("{} {}", row.differs ? "differs" : "", row.pivotal ? "pivotal" : "")},
                       {"sign", fmt::format("{}{}", row.pivotal ? "▶ " : "", row.differs ? "≠" : "")}});
    set_list(data, "cells", row.cells, cell_data);
    return data;
}

Data table_data(const Table& table) {
    Data data = texts({{"caption", table.title}});
    set_list(data, "header", table.header, plain_data);
    set_list(data, "rows", table.rows, row_data);
    set_optional(data, "note", table.note);
    data.set("has_signs", table.has_signs());
    data.set("is_listing", table.is_listing);
    data.set("is_folded", false);
    return data;
}

Data folded_data(const Table& table) {
    Data data = table_data(table);
    data["is_folded"] = true;
    data.set("count", counted(std::ssize(table.rows), "row"));
    return data;
}

Data figure_data(const Figure& figure) {
    Data data =
        texts({{"caption", figure.caption}, {"box", fmt::format("0 0 {:g} {:.0f}", figure_width, figure.height)}});
    set_list(data, "strokes", figure.strokes, [](const Stroke& stroke) {
        return texts({{"kind", stroke.kind}, {"path", stroke.path}});
    });
    const auto label_data = [](const Label& label) { return texts({{"at", percent(label.at)}, {"text", label.text}}); };
    set_list(data, "left", figure.left, label_data);
    set_list(data, "below", figure.below, label_data);
    return data;
}

void set_figures(Data& page, const Tracks& tracks, const Comparison& comparison, const SceneSettings& settings) {
    const std::vector<Figure> scenes = scene_figures(tracks, comparison, settings);
    const std::vector<Figure> plots = plot_figures(tracks, comparison);
    set_list(page, "scenes", scenes, figure_data);
    set_list(page, "plots", plots, figure_data);
    page.set("has_figures", !scenes.empty() || !plots.empty());
    std::size_t side = 0;
    set_list(page, "sides", tracks, [&](const Track& track) {
        return texts({{"kind", side_class(side++)}, {"name", track.name()}});
    });
}

/// The few fields that are furthest apart, if there are too many to take in.
Table leading_fields(Comparison comparison) {
    if (comparison.fields.size() <= most_leading_fields) return fields_table(comparison, most_leading_fields);
    if (!comparison.text) {
        std::ranges::stable_sort(comparison.fields, std::greater(),
                                 [](const FieldFinding& field) { return size_of(field.diff); });
    }
    Table table = fields_table(comparison, most_leading_fields);
    table.note = fmt::format("The {} {} of {}{}.", most_leading_fields, comparison.text ? "first" : "furthest apart",
                             comparison.fields_truncated ? "over " : "", comparison.fields.size());
    return table;
}

Data mark_data(const Mark& mark) {
    const bool leftwards = mark.left > 70;
    return texts({{"left", percent(mark.left)},
                  {"label", mark.label},
                  {"kind", mark.diverges ? "flag first" : "flag"},
                  {"anchor", leftwards ? "end" : "start"},
                  {"dx", leftwards ? "2" : "-2"}});
}

Data picture_data(const Picture& picture) {
    Data data = texts({{"caption", picture.title}});
    set_list(data, "axis", picture.axis, mark_data);
    set_list(data, "flags", picture.flags, mark_data);
    set_list(data, "lanes", picture.lanes, [](const Lane& lane) {
        Data each = texts({{"name", lane.name}});
        set_list(each, "bars", lane.bars, [](const Bar& bar) {
            return texts({{"kind", std::string(bar.kind)},
                          {"left", percent(bar.left)},
                          {"width", percent(bar.width)},
                          {"top", percent(100 - bar.height)},
                          {"height", percent(bar.height)},
                          {"tip", bar.tip}});
        });
        return each;
    });
    return data;
}

void set_timeline(Data& page, const std::vector<Picture>& pictures) {
    set_list(page, "pictures", pictures, picture_data);
    page.set("several_pictures", pictures.size() > 1);
    std::vector<std::pair<std::string, std::string>> legend{{"equal", "= states agree"},
                                                            {"diverged", "≠ states differ"},
                                                            {"held", "recorded"},
                                                            {"gap", "gap"},
                                                            {"rollback", "rollback, taller if deeper"},
                                                            {"note", "alarm, join, leave or resync"}};
    std::set<std::string_view> drawn;
    for (const Picture& picture : pictures) {
        for (const Lane& lane : picture.lanes) {
            for (const Bar& bar : lane.bars) drawn.insert(bar.kind);
        }
    }
    std::erase_if(legend, [&](const auto& entry) { return !drawn.contains(entry.first); });
    set_list(page, "legend", legend, [](const auto& entry) {
        return texts({{"kind", entry.first}, {"label", entry.second}});
    });
}

std::string page_title(const Tracks& tracks) {
    std::vector<std::string> names;
    for (const Track& track : tracks) names.push_back(track.name());
    const std::string& game = tracks.front().info().setup.game;
    return fmt::format("Forkpoint report: {}{}", game.empty() ? "" : game + ", ", listed(names));
}

}  // namespace

std::string render_html(const Tracks& tracks, const Comparison& comparison, const ReportContext& context,
                        std::span<const Table> listings, const Sharing& sharing) {
    const Verdict& verdict = comparison.verdict;
    constexpr const char* moods[] = {"diverged", "open", "identical"};
    constexpr const char* statuses[] = {"≠ Diverged", "? No difference found", "= Identical"};
    const auto finding = static_cast<std::size_t>(standing_of(comparison));
    Data page = texts({{"title", page_title(tracks)},
                       {"mood", moods[finding]},
                       {"status", statuses[finding]},
                       {"version", std::string(version())}});
    const std::vector<std::string> headline = headline_lines(comparison);
    set_list(page, "headline", spans_of(headline.front(), verdict), cell_data);
    set_list(page, "details", headline.size() > 1 ? spans_of(headline.back(), verdict) : std::vector<Cell>(),
             cell_data);
    set_list(page, "remarks", remarks_of(tracks, comparison, context), plain_data);
    set_list(page, "facts", facts_of(tracks, comparison), fact_data);
    const std::vector<Fact> advice = advice_of(comparison);
    set_list(page, "advice", advice, fact_data);
    set_list(page, "evidence", evidence_of(verdict), plain_data);
    page.set("has_verdict", !advice.empty() || !verdict.findings.empty());
    set_list(page, "warnings", comparison.warnings, plain_data);
    std::vector<Picture> pictures = timeline_pictures(tracks, comparison);
    for (Picture& picture : pictures) {
        for (Lane& lane : picture.lanes) {
            for (Bar& bar : lane.bars) bar.tip = sharing.cut(bar.tip);
        }
    }
    set_timeline(page, pictures);
    std::vector<Table> leading(listings.begin(), listings.end());
    leading.insert(leading.end(), {variables_table(comparison, true, most_report_rows), experiments_grid(comparison)});
    std::vector<Table> following{leading_fields(comparison),
                                 verdict.location ? stack_table(*verdict.location, most_report_rows) : Table(),
                                 variables_table(comparison, false, most_report_rows)};
    std::vector<Table> details = detail_tables(tracks, comparison, sharing);
    details.insert(details.begin(), matches_table(context, most_report_rows));
    for (std::vector<Table>* tables : {&leading, &following, &details})
        std::erase_if(*tables, std::mem_fn(&Table::empty));
    set_list(page, "leading_tables", leading, table_data);
    set_figures(page, tracks, comparison, context.scene);
    set_list(page, "following_tables", following, table_data);
    std::vector<Table> long_list;
    if (comparison.fields.size() > most_leading_fields)
        long_list.emplace_back(fields_table(comparison, most_report_rows)).title += ", in their order";
    set_list(page, "all_fields", long_list, folded_data);
    set_list(page, "tables", details, [&](const Table& table) {
        return table.rows.size() > most_open_rows || table.is_reference ? folded_data(table) : table_data(table);
    });
    page.set("table", kainjow::mustache::partial([] { return std::string(html_table_template); }));
    return render_page("", html_report_template, page);
}

}  // namespace forkpoint::analysis::report
