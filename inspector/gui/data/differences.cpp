#include "inspector/gui/data/differences.hpp"

#include <algorithm>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

constexpr std::size_t most_listed_fields = 200'000;
constexpr std::size_t most_difference_rows = 300;

struct Listed {
    const FieldDiff* field = nullptr;
    double size = 0;
    Frame since = 0;
};

class DifferenceTable {
public:
    DifferenceTable(const FrameStates& states, const analysis::Spread* spread) : spread_(spread) {
        result.rows.header = {"Field", "Apart", "Since"};
        for (const Side& side : states.sides()) {
            if (side.compared && side.state) result.rows.header << side.title;
        }
    }

    void add_fields(std::span<const Listed> fields, const QString& indent) {
        for (const Listed& each : fields.first(std::min(fields.size(), most_difference_rows))) {
            add_row({indent + shown(each.field->path)}, each);
        }
        if (fields.size() <= most_difference_rows) return;
        result.rows.rows.push_back({std::vector<Cell>(result.rows.header.size())});
        result.rows.rows.back().cells[0] = {indent + QString("and %1 more").arg(fields.size() - most_difference_rows),
                                            Tone::muted};
    }

    void add_group(const std::string& name, std::span<const Listed> fields, bool open) {
        const Listed whole{fields.front().field, std::ranges::max(fields, {}, &Listed::size).size,
                           std::ranges::min(fields, {}, &Listed::since).since};
        const QString title = (open ? "▾ " : "▸ ") + shown(name) + QString(" (%1)").arg(fields.size());
        for (Cell& cell : add_row({title, Tone::heading}, whole).cells) cell.item = result.groups.size();
        result.groups.push_back(name);
        if (open) add_fields(fields, "    ");
    }

    Differences result;

private:
    Row& add_row(Cell name, const Listed& listed) {
        // A group shows those of its first field.
        const Tone values = name.tone == Tone::heading ? Tone::muted : Tone::plain;
        const Change change = listed.field->change;
        const QString size = std::isfinite(listed.size)
                                 ? QString::number(listed.size, 'g', 3)
                                 : shown(change == Change::value ? "no number" : analysis::name_of(change));
        const QString since =
            !spread_ ? "…" : (listed.since > spread_->exact_until ? "by " : "") + QString::number(listed.since);
        Row& row = result.rows.rows.emplace_back(Row{{std::move(name), {size, Tone::diverged}, {since}}});
        for (const auto& value : listed.field->values) row.cells.push_back({shown(value.value_or("absent")), values});
        for (Cell& cell : row.cells) cell.path = listed.field->path;
        return row;
    }

    const analysis::Spread* spread_;
};

}  // namespace

Differences list_differences(const FrameStates& states, Frame frame, const analysis::Spread* spread,
                             const DifferenceOptions& options) {
    if (states.compared_count() < 2) return {.summary = "No two final states to compare."};
    const detail::StateDiff diff = states.whole_diff(most_listed_fields);
    if (diff.fields.empty()) return {.summary = "✓ The states agree."};

    std::vector<Listed> fields;
    for (const FieldDiff& field : diff.fields) {
        Listed listed{&field, analysis::size_of(field), frame};
        if (spread && spread->first_seen.contains(field.path))
            listed.since = std::min(frame, spread->first_seen.at(field.path));
        if (listed.size < options.least_size || listed.since > options.seen_by.value_or(frame)) continue;
        if (options.search.isEmpty() ||
            QString::fromStdString(field.path).contains(options.search, Qt::CaseInsensitive)) {
            fields.push_back(listed);
        }
    }
    std::ranges::stable_sort(
        fields, {}, [&](const Listed& each) { return std::pair(options.earliest_first ? each.since : 0, -each.size); });

    // A group stands where its first field would.
    std::vector<std::pair<std::string, std::vector<Listed>>> groups;
    std::map<std::string, std::size_t> places;
    for (const Listed& each : options.grouped ? fields : std::vector<Listed>()) {
        const auto [place, is_new] = places.try_emplace(detail::general_path(each.field->path), groups.size());
        if (is_new) groups.emplace_back(place->first, std::vector<Listed>());
        groups[place->second].second.push_back(each);
    }
    DifferenceTable table(states, spread);
    if (!options.grouped) table.add_fields(fields, "");
    for (const auto& [name, members] : std::span(groups).first(std::min(groups.size(), most_difference_rows))) {
        members.size() == 1 ? table.add_fields(members, "")
                            : table.add_group(name, members, options.opened.contains(name));
    }
    QString& summary = table.result.summary;
    summary = (diff.truncated ? "Over " : "") + shown(analysis::counted(std::ssize(diff.fields), "difference"));
    if (fields.size() < diff.fields.size()) summary += QString(", %1 after the filters").arg(fields.size());
    if (groups.size() > most_difference_rows)
        summary += QString(", in %1 groups of which %2 are listed").arg(groups.size()).arg(most_difference_rows);
    summary += '.';
    return std::move(table.result);
}

}  // namespace forkpoint::gui
