#include "inspector/blame/transplant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "inspector/blame/containers.hpp"
#include "inspector/blame/minimal_set.hpp"

namespace forkpoint::blame {
namespace {

constexpr int all_hops = 1 << 30;
constexpr std::size_t most_variables_tried_alone = 64;
/// Narrowing a variable down to its members is a courtesy.
constexpr int most_narrowing_trials = 160;
constexpr std::chrono::seconds narrowing_time{3};
constexpr std::size_t most_values_shown = 3;

/// A piece that differs.
struct Cell {
    Piece piece;
    std::shared_ptr<const Patches> patches;
    /// Of the piece that it was first a part of.
    std::string variable;
    /// Of the point, rectangle or the like that it is a coordinate of. Often empty.
    std::string figure{};
};
using Cells = std::vector<Cell>;

/// A pointer to a library's object, or such an object: how large that is, as far as we can tell.
std::optional<std::uint64_t> library_object_size(const Piece& piece, const Pairing& pairing) {
    const DataType* target = piece.type->points() ? piece.type->target() : piece.type;
    if (target && (target->kind != DataType::Kind::opaque || target->is_plain)) return {};
    if (target && target->size != 0) return target->size;
    const Address pointee = pairing.good_memory().word(piece.good);
    const std::optional<Span> block = pairing.good_blocks().block_at(pointee);
    return block && block->begin == pointee ? block->size() : 0;
}

/// A few numbers of one type that are one value between them: they are named like `x` and `y`, or most differ.
bool is_a_figure(const DataType& type, std::size_t members_that_differ) {
    constexpr std::size_t most_coordinates = 4;
    const auto is_alike = [&](const DataMember& member) {
        const bool belongs = member.name.size() <= 2 || 2 * members_that_differ > type.members.size();
        return belongs && member.type == type.members.front().type && member.type->size <= 8;
    };
    return type.members.size() > 1 && type.members.size() <= most_coordinates &&
           std::ranges::all_of(type.members, is_alike);
}

/// Whether the last name in `world.units` is that of a field of the state.
bool names_a_field(std::string_view variable, const detail::Schema& schema) {
    const std::string_view name = variable.substr(variable.find_last_of(".>:") + 1);
    for (detail::TypeId type = 0; type < schema.type_count(); ++type) {
        if (std::ranges::count(schema.type(type).fields, name, &detail::Field::name) != 0) return true;
    }
    return false;
}

class Transplant {
public:
    Transplant(const Case& question, const Specimen& good, Specimen& bad, int hops, const Patience& patience)
        : question_(question), good_(good), bad_(bad), patience_(patience), pairing_(good, bad, hops, patience) {}

    std::vector<Graft> run() {
        // In the gap before the bad run's heap, the good run's lies at its own addresses. So whatever a transplanted
        // pointer leads to is there, whether or not we know its type.
        const Span heap = good_.heap();
        const bool has_heap = bad_.heap_gap().begin <= heap.begin && heap.end <= bad_.heap_gap().end;
        if (has_heap) bad_.install(pairing_.good_heap());

        std::vector<Cells> variables = minimal_variables();
        if (variables.empty() || only_move_an_arena(variables)) return {};
        narrow(variables);
        // Once more, against a result that was right by chance.
        if (!suffices(variables) || suffices(Cells())) return {};
        std::vector<Graft> grafts;
        for (const Cells& cells : variables) grafts.push_back(graft_of(cells));
        mark_handles(variables, grafts);
        return grafts;
    }

private:
    std::optional<Cell> cell_of(const Piece& piece) const {
        Patches patches = pairing_.patches_for(piece);
        if (patches.empty()) return {};
        const Names& names = pairing_.names();
        return Cell{piece, std::make_shared<Patches>(std::move(patches)),
                    names.general_text(names.variable_of(piece.name))};
    }

    bool suffices(const Cells& cells) const {
        Patches patches;
        for (const Cell& cell : cells) patches.insert(patches.end(), cell.patches->begin(), cell.patches->end());
        const std::optional<Shown> result = bad_.attempt(patches, patience_);
        return result && agree(question_, *result, good_.result());
    }

    bool suffices(const std::vector<Cells>& variables) const {
        Cells cells;
        for (const Cells& each : variables) cells.insert(cells.end(), each.begin(), each.end());
        return suffices(cells);
    }

    std::vector<Cells> by_variable(const Cells& cells) const {
        std::vector<Cells> variables;
        std::map<std::string_view, std::size_t> places;
        for (const Cell& cell : cells) {
            const auto place = places.try_emplace(cell.variable, variables.size()).first;
            if (place->second == variables.size()) variables.emplace_back();
            variables[place->second].push_back(cell);
        }
        return variables;
    }

    /// Plain data first, which can do no harm. Then all, and if some of that breaks the game, each variable alone.
    std::vector<Cells> minimal_variables() const {
        Cells all;
        Cells plain;
        for (const Piece& piece : pairing_.pieces()) {
            const std::optional<Cell> cell = cell_of(piece);
            if (cell) all.push_back(*cell);
            if (cell && piece.type->is_plain && !piece.is_guard) plain.push_back(*cell);
        }
        const auto test = [this](const std::vector<Cells>& variables) { return suffices(variables); };
        if (!plain.empty() && suffices(plain)) return minimal_set<Cells>(by_variable(plain), test);
        const std::vector<Cells> variables = by_variable(all);
        if (all.size() > plain.size() && suffices(all)) return minimal_set<Cells>(variables, test);
        for (const Cells& cells : std::span(variables).first(std::min(variables.size(), most_variables_tried_alone))) {
            if (suffices(cells)) return {cells};
        }
        return {};
    }

    /// Pointers into the middle of one block bring along all that the game's own allocator keeps there, and the fault
    /// may lie in any of it. A library's world is held by the start of its block.
    bool only_move_an_arena(const std::vector<Cells>& variables) const {
        std::map<Address, std::set<std::string_view>> pointers_into;
        for (const Cells& cells : variables) {
            for (const Cell& cell : cells) {
                if (!cell.piece.type->points()) continue;
                const Address pointee = pairing_.good_memory().word(cell.piece.good);
                const std::optional<Span> block = pairing_.good_blocks().block_at(pointee);
                if (block && block->begin == pointee && library_object_size(cell.piece, pairing_)) return false;
                if (block && block->begin != pointee) pointers_into[block->begin].insert(cell.variable);
            }
        }
        return std::ranges::any_of(pointers_into, [](const auto& block) { return block.second.size() > 1; });
    }

    void narrow(std::vector<Cells>& variables) {
        Cells cells;
        for (const Cells& each : variables) cells.insert(cells.end(), each.begin(), each.end());
        int trials = 0;
        const Clock::time_point end = Clock::now() + narrowing_time;
        const auto is_spent = [&] { return trials > most_narrowing_trials || (trials > 24 && Clock::now() > end); };
        const auto test = [&](const Cells& some) { return ++trials, !is_spent() && suffices(some); };
        for (bool has_split = true; has_split;) {
            Cells needed = minimal_set<Cell>(cells, test);
            // What an unfinished search keeps is not all needed, and must not be named part by part.
            if (is_spent()) break;
            variables = by_variable(needed);
            has_split = false;
            cells.clear();
            for (const Cell& cell : needed) {
                const std::vector<Piece> parts =
                    pairing_.parts_of(cell.piece, [this](const Piece& part) { return cell_of(part).has_value(); });
                const Names& names = pairing_.names();
                const std::string figure = cell.piece.count == 0 && is_a_figure(*cell.piece.type, parts.size())
                                               ? names.general_text(names.variable_of(cell.piece.name))
                                               : cell.figure;
                for (const Piece& part : parts) cells.push_back({part, cell_of(part)->patches, cell.variable, figure});
                if (parts.empty()) cells.push_back(cell);
                has_split = has_split || !parts.empty();
            }
            if (has_split && !suffices(cells)) break;
        }
    }

    /// The first single value in the piece that differs.
    Piece first_value(Piece piece) {
        for (bool found = false;; found = false) {
            const std::vector<Piece> parts = pairing_.parts_of(
                piece, [&](const Piece& part) { return !found && (found = cell_of(part).has_value()); });
            if (parts.empty()) return piece;
            piece = parts.front();
        }
    }

    std::string text_of(const Piece& piece, bool is_good) {
        const Memory& memory = is_good ? pairing_.good_memory() : pairing_.bad_memory();
        const Address object = is_good ? piece.good : piece.bad;
        const std::optional<Piece> pointee =
            piece.type->points()
                ? pairing_.value_at(is_good ? number_in(cell_of(piece)->patches->front().bytes) : memory.word(object))
                : std::nullopt;
        return pointee ? '&' + pairing_.names().text(pointee->name) : value_text(*piece.type, object, memory);
    }

    Graft graft_of(const Cells& cells) {
        Graft graft{.variable = {.proven = true}};
        std::vector<Names::Name> parts;
        std::vector<Piece> values;
        for (const Cell& cell : cells) {
            graft.patches.insert(graft.patches.end(), cell.patches->begin(), cell.patches->end());
            if (cell.piece.is_guard && cells.size() > 1) continue;
            parts.push_back(cell.piece.name);
            if (values.size() < most_watches) values.push_back(first_value(cell.piece));
        }
        const Names& names = pairing_.names();
        graft.variable.name = names.common_text(parts);
        std::string& whole = graft.variable.whole = cells.front().figure;
        if (whole.empty()) whole = names.general_text(names.variable_of(parts.front()));
        // Of the state's own entities, each member that is left out is a variable by itself.
        if (question_.schema && names_a_field(whole, *question_.schema))
            whole = detail::general_path(graft.variable.name);
        graft.variable.declared = names.declared(names.variable_of(parts.front()));
        for (const Piece& value : values) {
            if (library_object_size(value, pairing_)) continue;
            graft.watches.push_back(value.type->is_container() ? Watch::over(length_word_of(*value.type, value.bad), 8)
                                                               : Watch::over(value.bad, value.size()));
        }
        const bool is_single = parts.size() == 1 && names.text(values.front().name) == graft.variable.name;

        for (const bool is_good : {true, false}) {
            std::vector<std::string> texts;
            for (const Piece& value : std::span(values).first(std::min(values.size(), most_values_shown))) {
                const std::string name = names.text(value.name);
                std::string label(std::ranges::mismatch(name, graft.variable.name).in1, name.end());
                if (label.find(']') < label.find('[')) label.insert(0, "[");
                texts.push_back((is_single || label.empty() ? "" : label + " = ") + text_of(value, is_good));
            }
            if (parts.size() > texts.size()) texts.emplace_back("...");
            graft.variable.values.push_back(is_single ? texts.front() : fmt::format("{{{}}}", fmt::join(texts, ", ")));
        }
        if (graft.variable.values[0] == graft.variable.values[1]) graft.variable.values.clear();
        return graft;
    }

    /// A library's world cannot be replaced without the pointers to the smaller things in it.
    void mark_handles(const std::vector<Cells>& variables, std::vector<Graft>& grafts) const {
        std::vector<std::optional<std::uint64_t>> sizes;
        for (const Cells& cells : variables) sizes.push_back(library_object_size(cells.front().piece, pairing_));
        const std::optional<std::uint64_t> largest = std::ranges::max(sizes);
        for (std::size_t i = 0; i < grafts.size(); ++i) {
            const bool is_raw = variables[i].front().piece.type->kind == DataType::Kind::pointer;
            grafts[i].is_handle = is_raw && sizes[i] && sizes[i] < largest;
        }
    }

    const Case& question_;
    const Specimen& good_;
    Specimen& bad_;
    const Patience& patience_;
    Pairing pairing_;
};

}  // namespace

std::vector<Graft> find_grafts(const Case& question, const Specimen& good, Specimen& bad, const Patience& patience) {
    // Types can mislead, as where an allocator or a union hides what an object is. Coarser pieces then still fit.
    for (const int hops : {all_hops, 1, 0}) {
        std::vector<Graft> grafts = Transplant(question, good, bad, hops, patience).run();
        if (!grafts.empty() || bad.heap_gap().size() == 0) return grafts;
    }
    return {};
}

Patches patches_of(std::span<const Graft> grafts) {
    Patches patches;
    for (const Graft& graft : grafts) patches.insert(patches.end(), graft.patches.begin(), graft.patches.end());
    return patches;
}

}  // namespace forkpoint::blame
