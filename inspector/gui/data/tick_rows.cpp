#include "inspector/gui/data/tick_rows.hpp"

#include <algorithm>
#include <set>

#include "inspector/analysis/comparison.hpp"
#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {
namespace {

const Bytes* input_of(const detail::Inputs& inputs, Player player) {
    const auto found = std::find_if(inputs.begin(), inputs.end(), [&](const auto& i) { return i.player == player; });
    return found == inputs.end() ? nullptr : &found->data;
}

QString input_text(const TickSide& side, Player player, const Bytes* data) {
    if (!data) return "not playing";
    return shown(detail::describe(player == detail::shared_input ? nullptr : side.input_schema, *data));
}

void add_input_rows(const std::vector<TickSide>& sides, Rows& table) {
    std::set<Player> players;
    for (const TickSide& side : sides) {
        if (!side.record.inputs) continue;
        for (const detail::PlayerInput& input : *side.record.inputs) players.insert(input.player);
    }
    for (const Player player : players) {
        Row row{{{player_text(player), Tone::muted}}};
        std::set<std::optional<Bytes>> distinct;
        for (const TickSide& side : sides) {
            if (!side.record.inputs) {
                row.cells.push_back({"not confirmed", Tone::muted});
                continue;
            }
            const Bytes* data = input_of(*side.record.inputs, player);
            row.cells.push_back({input_text(side, player, data)});
            distinct.insert(data ? std::optional(*data) : std::nullopt);
        }
        if (distinct.size() > 1) {
            row.cells[0].text.prepend("≠ ");
            for (Cell& cell : row.cells) cell.tone = Tone::diverged;
        }
        table.rows.push_back(std::move(row));
    }
}

Row record_row(const analysis::TickAlignment& alignment, std::size_t index) {
    const analysis::AlignedRecord& aligned = alignment.rows[index];
    const Tone tone = index == alignment.first_mismatch ? Tone::first_mismatch
                      : aligned.agrees                  ? Tone::plain
                                                        : Tone::diverged;
    Row row{{{{}, aligned.agrees ? Tone::muted : tone}}};
    for (std::size_t side = 0; side < aligned.sides.size(); ++side) {
        if (const auto& record = aligned.sides[side]) {
            row.cells.push_back({shown(analysis::describe(*record)), tone, record->site});
            if (!row.cells[0].site) row.cells[0].site = record->site;
        } else {
            row.cells.push_back(alignment.known[side] ? Cell{"none", tone} : Cell{"not recorded", Tone::muted});
        }
    }
    Cell& line = row.cells[0];
    line.text = (aligned.agrees ? "" : "≠ ") + (line.site ? site_text(*line.site) : "no line");
    return row;
}

QString summary_of(const analysis::TickAlignment& alignment) {
    const QString lead = QString("Tick %1 made frame %2. ").arg(alignment.tick).arg(alignment.tick + 1);
    const auto known = std::count(alignment.known.begin(), alignment.known.end(), true);
    if (known == 0) return lead + "No track kept its final pass in detail.";
    if (alignment.rows.empty()) return lead + "It made no queries, draws, checkpoints or events.";
    if (alignment.first_mismatch) return lead + "The marked record is the first that differs.";
    return lead + (known > 1 ? "Its records agree." : "");
}

Cell rollback_cell(const formats::Rollback& rollback) {
    QString text = QString("↶ rollback from %1 to %2").arg(rollback.from).arg(rollback.to);
    switch (rollback.cause) {
        case detail::LoadCause::query: text += ": a query on " + player_text(rollback.player) + " changed"; break;
        case detail::LoadCause::roster: text += ": " + player_text(rollback.player) + " joined or left"; break;
        case detail::LoadCause::adoption: text += ": a state was adopted"; break;
        case detail::LoadCause::sync_test: text += ": sync test"; break;
        case detail::LoadCause::unknown: break;
    }
    if (rollback.site) text += " (" + site_text(*rollback.site) + ")";
    return {text, Tone::plain, rollback.site};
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
        const QString text =
            player_text(used.player) + (confirmed ? " guessed " : " used ") + input_text(side, used.player, &used.data);
        cells.push_back(confirmed ? Cell{text + ", confirmed " + input_text(side, used.player, truth), Tone::notable}
                                  : Cell{text + ", not confirmed", Tone::muted});
    }
    if (confirmed && pass.inputs == *confirmed) cells.push_back({"ran on the confirmed inputs"});
    if (cells.empty()) cells.push_back({"ran with another roster", Tone::notable});
    return cells;
}

void add_pass_rows(const TickSide& side, Rows& table) {
    Cell track{side.title, Tone::heading};
    const auto add = [&](QString label, Cell cell) {
        table.rows.push_back({{std::exchange(track, {}), {std::move(label), Tone::muted}, std::move(cell)}});
    };
    const auto& steps = side.record.steps;
    const auto is_pass = [](const detail::Step& step) { return step.kind == detail::StepKind::pass; };
    const auto count = static_cast<std::size_t>(std::count_if(steps.begin(), steps.end(), is_pass));
    std::size_t number = 0;
    for (const detail::Step& step : steps) {
        if (!is_pass(step)) continue;
        // Where part of the schedule was lost, it is unknown which rollback led to which pass.
        if (number > 0 && side.rollbacks.size() + 1 == count) add({}, rollback_cell(side.rollbacks[number - 1]));
        ++number;
        QString label = QString::number(number) + (number == count && side.record.inputs ? ", final" : "");
        for (Cell& cell : pass_cells(side, step)) add(std::exchange(label, {}), std::move(cell));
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

TickRows describe_tick(Frame tick, const std::vector<TickSide>& sides) {
    TickRows result{.records = {{"Input or line"}}, .passes = {{"Track", "Pass", "What happened"}}};
    if (tick < 0) {
        result.summary = "Frame 0 is the start: no tick made it.";
        return result;
    }
    std::vector<const detail::Step*> finals;
    for (const TickSide& side : sides) {
        result.records.header << side.title;
        // The last pass of an unsettled tick is a guess, and may differ without being wrong.
        finals.push_back(side.record.detailed && side.record.inputs ? side.record.last_pass() : nullptr);
        add_pass_rows(side, result.passes);
    }
    add_input_rows(sides, result.records);
    const analysis::TickAlignment alignment = analysis::align_passes(tick, finals);
    for (std::size_t i = 0; i < alignment.rows.size(); ++i) {
        result.records.rows.push_back(record_row(alignment, i));
        if (i != alignment.first_mismatch) continue;
        result.records.focus = static_cast<int>(result.records.rows.size()) - 1;
        result.mismatch_site = result.records.rows.back().cells[0].site;
    }
    result.summary = summary_of(alignment);
    return result;
}

}  // namespace forkpoint::gui
