#include "inspector/gui/data/tick_rows.hpp"

#include <algorithm>
#include <set>

#include "formats/base/hex_word.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {
namespace {

/// Without the folders, for which a cell has no room.
QString short_site(const detail::Site& site) {
    return shown(analysis::describe(site)).section('/', -1);
}

const Bytes* input_of(const detail::Inputs& inputs, Player player) {
    const auto found = std::find_if(inputs.begin(), inputs.end(), [&](const auto& i) { return i.player == player; });
    return found == inputs.end() ? nullptr : &found->data;
}

QString input_text(const TickSide& side, Player player, const Bytes* data) {
    if (!data) return "not playing";
    return shown(detail::describe(player == detail::shared_input ? nullptr : side.input_schema, *data));
}

/// An input or a record's data on one side. It is absent without a schema.
detail::Value open_data(const detail::SchemaPtr& schema, const Bytes* data) {
    if (!schema || !data) return {};
    const auto value = detail::Value::open(*schema, *data);
    return value ? *value : detail::Value();
}

/// Under a row whose values are too long for their cells, names the parts that differ.
void add_differing_parts(const std::vector<detail::Value>& sides, const detail::SitePtr& site, Rows& table) {
    std::vector<detail::Value> known;
    std::copy_if(sides.begin(), sides.end(), std::back_inserter(known), [](auto& v) { return static_cast<bool>(v); });
    if (known.size() < 2) return;
    const detail::StateDiff diff = detail::diff_below(known, "_", {.limit = 6});
    for (const FieldDiff& field : diff.fields) {
        const bool reordered = field.change == Change::order;
        const std::string path = field.path.substr(field.path.starts_with("_.") ? 2 : 1);
        if (path.empty() && !reordered) continue;
        const QString part = (shown(path) + (reordered ? " order" : "")).trimmed();
        Row row{{{}, {"  ≠ " + part, Tone::diverged, site}}};
        auto value = field.values.begin();
        for (const detail::Value& side : sides) {
            row.cells.push_back({side ? shown((value++)->value_or("absent")) : "", Tone::diverged, site});
        }
        table.rows.push_back(std::move(row));
    }
    if (diff.truncated) {
        table.rows.push_back({std::vector<Cell>(sides.size() + 2)});
        table.rows.back().cells[1] = {"  and more", Tone::muted};
    }
}

void add_input_rows(const std::vector<TickSide>& sides, Rows& table) {
    std::set<Player> players;
    for (const TickSide& side : sides) {
        if (!side.record.inputs) continue;
        for (const detail::PlayerInput& input : *side.record.inputs) players.insert(input.player);
    }
    for (const Player player : players) {
        Row row{{{"input", Tone::muted}, {shown(analysis::describe_player(player))}}};
        std::vector<detail::Value> values;
        std::set<std::optional<Bytes>> encodings;
        for (const TickSide& side : sides) {
            const Bytes* data = side.record.inputs ? input_of(*side.record.inputs, player) : nullptr;
            values.push_back(open_data(player == detail::shared_input ? nullptr : side.input_schema, data));
            if (!side.record.inputs) {
                row.cells.push_back({"not confirmed", Tone::muted});
                continue;
            }
            row.cells.push_back({input_text(side, player, data)});
            encodings.insert(data ? std::optional(*data) : std::nullopt);
        }
        // Under different schemas, equal inputs have different bytes.
        const bool by_fields = std::none_of(values.begin(), values.end(), std::logical_not());
        const bool differs =
            encodings.size() > 1 && (!by_fields || !detail::diff_states(values, {.limit = 1}).fields.empty());
        if (differs) {
            row.cells[0].text.prepend("≠ ");
            for (Cell& cell : row.cells) cell.tone = Tone::diverged;
        }
        table.rows.push_back(std::move(row));
        if (differs) add_differing_parts(values, nullptr, table);
    }
}

/// What a record is, and what came of it.
std::pair<QString, QString> subject_and_result(const detail::TickRecord& record) {
    const QString data = record.data.empty() ? "" : shown(detail::describe(record.schema, record.data));
    switch (record.kind) {
        case detail::RecordKind::draw: {
            const QString when = is_outside_draw(record) ? " before the tick" : "";
            if (record.bound == 0) return {"draw next()" + when, QString::number(record.value)};
            return {QString("draw below(%1)").arg(record.bound) + when, QString::number(record.value % record.bound)};
        }
        case detail::RecordKind::query:
            return {(record.name == "input" ? "read " : "query ") + shown(analysis::describe_player(record.player)),
                    data};
        case detail::RecordKind::checkpoint:
            return {"⚑ " + shown(record.name),
                    data.isEmpty() ? "hash " + shown(formats::hex_word(record.value)) : data};
        default:
            return {shown(analysis::name_of(record.kind)) + " " + shown(record.name),
                    data.isEmpty() ? "emitted" : data};
    }
}

void add_record_rows(const analysis::TickAlignment& alignment, std::size_t index, Rows& table) {
    const analysis::AlignedRecord& aligned = alignment.rows[index];
    const Tone tone = index == alignment.first_mismatch ? Tone::first_mismatch
                      : aligned.agrees                  ? Tone::plain
                                                        : Tone::diverged;
    Row row{{{{}, aligned.agrees ? Tone::muted : tone}, {{}, tone}}};
    std::vector<detail::Value> values;
    std::set<QString> subjects;
    std::set<std::uint64_t> arguments;
    detail::SitePtr site;
    for (std::size_t side = 0; side < aligned.sides.size(); ++side) {
        const auto& record = aligned.sides[side];
        values.push_back(record && !aligned.agrees ? open_data(record->schema, &record->data) : detail::Value());
        if (!record) {
            row.cells.push_back(alignment.known[side] ? Cell{"none", tone} : Cell{"not recorded", Tone::muted});
            continue;
        }
        auto [subject, result] = subject_and_result(*record);
        subjects.insert(std::move(subject));
        if (record->kind == detail::RecordKind::query) arguments.insert(record->value);
        row.cells.push_back({std::move(result), tone, record->site});
        if (!site) site = record->site;
    }
    row.cells[0].text = (aligned.agrees ? "" : "≠ ") + (site ? short_site(*site) : "no line");
    row.cells[1].text =
        QStringList(subjects.begin(), subjects.end()).join(" / ") + (arguments.size() > 1 ? ", other arguments" : "");
    row.cells[0].site = row.cells[1].site = site;
    if (index == alignment.first_mismatch) table.focus = static_cast<int>(table.rows.size());
    table.rows.push_back(std::move(row));
    add_differing_parts(values, site, table);
}

QString summary_of(const analysis::TickAlignment& alignment) {
    const QString lead = QString("Tick %1 made frame %2. ").arg(alignment.tick).arg(alignment.tick + 1);
    const auto known = std::count(alignment.known.begin(), alignment.known.end(), true);
    if (known == 0) return lead + "No final pass was kept in detail.";
    if (alignment.rows.empty()) return lead + "It recorded no queries, draws or events.";
    if (alignment.first_mismatch) return lead + "The shaded record differs first.";
    return lead + (known > 1 ? "Its records agree." : "");
}

Cell rollback_cell(const formats::Rollback& rollback, const std::optional<KeyRollback>& guilty) {
    if (guilty && guilty->from == rollback.from && guilty->to == rollback.to) {
        return {QString("✗ the rollback from %1 to %2 does the damage").arg(rollback.from).arg(rollback.to),
                Tone::first_mismatch, rollback.site};
    }
    QString text = QString("↶ rollback from %1 to %2").arg(rollback.from).arg(rollback.to);
    switch (rollback.cause) {
        case detail::LoadCause::query:
            text += ": a query on " + shown(analysis::describe_player(rollback.player)) + " changed";
            break;
        case detail::LoadCause::roster:
            text += ": " + shown(analysis::describe_player(rollback.player)) + " joined or left";
            break;
        case detail::LoadCause::adoption: text += ": another peer's state was adopted"; break;
        case detail::LoadCause::sync_test: text += ": sync test"; break;
        case detail::LoadCause::unknown: break;
    }
    if (rollback.site) text += " (" + short_site(*rollback.site) + ")";
    return {text, Tone::plain, rollback.site};
}

/// Of an input with several members, only those that were guessed wrongly, which a cell has room for.
QString wrong_guess(const TickSide& side, const detail::PlayerInput& used, const Bytes* truth) {
    const detail::SchemaPtr schema = used.player == detail::shared_input ? nullptr : side.input_schema;
    const std::array values{open_data(schema, &used.data), open_data(schema, truth)};
    std::array<QStringList, 2> parts;
    if (values[0].shape() == detail::Shape::object && values[1]) {
        for (const FieldDiff& field : detail::diff_states(values, {.limit = 8}).fields) {
            for (const std::size_t i : {0, 1})
                parts[i] << shown(field.path + ": " + field.values[i].value_or("absent"));
        }
    }
    if (parts[0].isEmpty())
        parts = {QStringList(input_text(side, used.player, &used.data)),
                 QStringList(input_text(side, used.player, truth))};
    return " guessed " + parts[0].join(", ") + ", confirmed " + parts[1].join(", ");
}

/// What is worth saying about one pass: its wrong guesses and the guard's finding.
std::vector<Cell> pass_cells(const TickSide& side, const detail::Step& pass) {
    std::vector<Cell> cells;
    if (!pass.outside_write.empty()) {
        cells.push_back({"! written between ticks: " + shown(pass.outside_write), Tone::notable});
    }
    const auto& confirmed = side.record.inputs;
    for (const detail::PlayerInput& used : pass.inputs) {
        const Bytes* truth = confirmed ? input_of(*confirmed, used.player) : nullptr;
        if (truth && *truth == used.data) continue;
        const QString who = shown(analysis::describe_player(used.player));
        cells.push_back(confirmed ? Cell{who + wrong_guess(side, used, truth), Tone::notable}
                                  : Cell{who + " used " + input_text(side, used.player, &used.data) + ", not confirmed",
                                         Tone::muted});
    }
    if (pass.inputs.empty() && (!confirmed || confirmed->empty())) {
        cells.push_back({"ran; no inputs are recorded", Tone::muted});
    } else if (confirmed && pass.inputs == *confirmed) {
        cells.push_back({"ran on the confirmed inputs"});
    }
    if (cells.empty()) cells.push_back({"ran with another roster", Tone::notable});
    return cells;
}

void add_pass_rows(const TickSide& side, Rows& table, std::vector<PassOfTrack>& discarded) {
    Cell track{side.title, Tone::heading};
    const auto add = [&](QString label, const Cell& cell) {
        table.rows.push_back({{std::exchange(track, {}), {std::move(label), Tone::muted}, cell}});
        for (Cell& each : table.rows.back().cells) each.item = cell.item;
    };
    const auto& steps = side.record.steps;
    const auto is_pass = [](const detail::Step& step) { return step.kind == detail::StepKind::pass; };
    const auto count = static_cast<std::size_t>(std::count_if(steps.begin(), steps.end(), is_pass));
    std::size_t number = 0;
    for (const detail::Step& step : steps) {
        if (!is_pass(step)) continue;
        // Where part of the schedule was lost, it is unknown which rollback led to which pass.
        if (number > 0 && side.rollbacks.size() + 1 == count)
            add({}, rollback_cell(side.rollbacks[number - 1], side.guilty));
        ++number;
        QString label = QString::number(number) + (number == count && side.record.inputs ? ", final" : "");
        const bool is_discarded = number < count && side.track;
        if (is_discarded) discarded.push_back({*side.track, number - 1});
        for (Cell& cell : pass_cells(side, step)) {
            if (is_discarded) cell.item = discarded.size() - 1;
            add(std::exchange(label, {}), cell);
        }
    }
    if (count == 0) add({}, {"no pass recorded", Tone::muted});
    for (const formats::EventEntry& event : formats::events_of(side.record)) {
        const bool cancelled = event.fate == formats::Fate::cancelled;
        const QString fate = cancelled                              ? "× cancelled "
                             : event.fate == formats::Fate::pending ? "pending "
                                                                    : "confirmed ";
        add({}, {fate + shown(analysis::describe(event.record)), cancelled ? Tone::notable : Tone::plain,
                 event.record.site});
    }
}

}  // namespace

TickRows describe_tick(const analysis::TickAlignment& alignment, const std::vector<TickSide>& sides) {
    TickRows result{.records = {{"Line", "Record"}}, .passes = {{"Track", "Pass", "What happened"}}};
    for (const TickSide& side : sides) result.records.header << side.title;
    if (alignment.tick < 0) {
        result.summary = "Frame 0 is the start: no tick made it.";
        return result;
    }
    for (const TickSide& side : sides) add_pass_rows(side, result.passes, result.discarded);
    add_input_rows(sides, result.records);
    for (std::size_t i = 0; i < alignment.rows.size(); ++i) {
        const std::size_t row = result.records.rows.size();
        add_record_rows(alignment, i, result.records);
        if (i == alignment.parting) result.mismatch_site = result.records.rows[row].cells[0].site;
    }
    result.summary = summary_of(alignment);
    return result;
}

}  // namespace forkpoint::gui
