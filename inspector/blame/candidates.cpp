#include "inspector/blame/candidates.hpp"

#include <algorithm>
#include <bit>
#include <unordered_set>

#include "inspector/blame/containers.hpp"
#include "inspector/blame/flow.hpp"
#include "inspector/blame/pairing.hpp"

namespace forkpoint::blame {
namespace {

constexpr std::size_t most_candidates = 6;
constexpr std::size_t most_variables_varied = 48;
constexpr std::size_t most_values_of_a_variable = 4;
constexpr std::chrono::seconds varying_time{4};

/// In the order of what it says.
enum class Effect : std::uint8_t { reproduces_peer, changes_field, none };

struct Suspect {
    Piece value;
    Moment read = 0;
    /// From the write to the field.
    Moment distance = 0;
    Effect effect = Effect::none;
    Patch change{};
};

/// For each place that the tick reads and never writes, the read that comes last before `near`, or else its first.
std::map<Address, Moment> places_only_read(const Trace& trace, Moment near) {
    std::unordered_set<Address> written;
    std::vector<Span> written_in_bulk;
    std::map<Address, Moment> reads;
    for (Moment moment = 0; moment < trace.tick_over; ++moment) {
        for (const Access& access : trace.at(moment).accesses) {
            const Span span = trace.span(moment, access);
            if (access.writes && span.size() > 64) written_in_bulk.push_back(span);
            for (Address byte = span.begin; access.writes && span.size() <= 64 && byte < span.end; ++byte)
                written.insert(byte);
            if (access.reads && (moment < near || !reads.contains(span.begin))) reads[span.begin] = moment;
        }
    }
    std::erase_if(reads, [&](const auto& read) {
        return written.contains(read.first) ||
               std::ranges::any_of(written_in_bulk, [&](const Span& span) { return span.contains(read.first); });
    });
    return reads;
}

std::vector<Bytes> other_values(const DataType& type, const Memory& memory, Address object) {
    if (!type.is_plain || type.size > 8) return {};
    const std::uint64_t bits = memory.number(object, type.size).value_or(0);
    std::vector<std::uint64_t> values{0, 1, bits + 1, bits - 1, bits + 100};
    if (type.kind == DataType::Kind::boolean) values = {bits ^ 1};
    if (type.kind == DataType::Kind::real && type.size == 4) {
        const float now = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        values = {0, std::bit_cast<std::uint32_t>(2 * now + 1), std::bit_cast<std::uint32_t>(now - 1000)};
    } else if (type.kind == DataType::Kind::real) {
        const auto now = std::bit_cast<double>(bits);
        values = {0, std::bit_cast<std::uint64_t>(2 * now + 1), std::bit_cast<std::uint64_t>(now - 1000)};
    }
    std::vector<Bytes> others;
    for (const std::uint64_t value : values) {
        Bytes bytes = bytes_of_number(value, type.size);
        if (number_in(bytes) != bits && std::ranges::count(others, bytes) == 0) others.push_back(std::move(bytes));
    }
    return others;
}

void vary(const Case& question, const Specimen& specimen, Address read, Suspect& suspect, const Patience& patience) {
    static const DataType one_byte{.kind = DataType::Kind::boolean, .size = 1, .is_plain = true};
    // In what we cannot take apart, such as an optional, it is the byte that was read.
    const bool is_whole = suspect.value.type->is_plain && suspect.value.type->kind == DataType::Kind::opaque;
    const Address object = is_whole ? read : suspect.value.bad;
    for (Bytes& bytes : other_values(is_whole ? one_byte : *suspect.value.type, specimen.memory(), object)) {
        const Patch change{object, std::move(bytes)};
        const std::optional<Shown> result = specimen.attempt({change}, patience);
        if (!result) continue;
        const std::vector<std::string> apart = fields_apart(question, result->state, specimen.result().state);
        const Effect effect = question.peer && agree(question, *result, {*question.peer}) ? Effect::reproduces_peer
                              : std::ranges::find_first_of(apart, question.fields) != apart.end()
                                  ? Effect::changes_field
                                  : Effect::none;
        if (effect >= suspect.effect) continue;
        suspect.effect = effect;
        suspect.change = change;
    }
}

}  // namespace

Suspicion find_candidates(const Case& question, const Specimen& specimen, std::optional<Moment> near,
                          const Patience& patience) {
    const Trace& trace = specimen.own_trace(patience);
    if (trace.tick_over == 0)
        throw formats::Error(Code::limit, "the tick could not be followed instruction by instruction");
    Pairing pairing(specimen, specimen, 1 << 30, patience);
    const Names& names = pairing.names();
    const std::map<Address, Moment> state =
        sources_of_shown(trace, {trace.shown.address, trace.shown.address + trace.shown.state.size()}, false);

    std::vector<std::pair<Address, Suspect>> suspects;
    std::map<std::string, std::size_t> values_of;
    for (const auto& [address, read] : places_only_read(trace, near.value_or(0))) {
        const std::optional<Piece> value = state.contains(address) ? std::nullopt : pairing.value_at(address);
        // A pointer that is set mostly leads to the world itself. One that is null may be what the peer had set.
        if (!value || value->type->kind == DataType::Kind::record ||
            (value->type->points() && specimen.memory().word(value->bad) != 0))
            continue;
        if (++values_of[names.text(names.variable_of(value->name))] > most_values_of_a_variable) continue;
        suspects.push_back({address, {*value, read, !near ? 0 : read < *near ? *near - read : read}});
    }
    std::ranges::stable_sort(suspects, {}, [](const auto& each) { return each.second.distance; });
    suspects.resize(std::min(suspects.size(), most_variables_varied));
    const Clock::time_point end = Clock::now() + varying_time;
    for (auto& [address, suspect] : suspects) {
        if (Clock::now() < end) vary(question, specimen, address, suspect, patience);
    }
    std::ranges::stable_sort(suspects, {}, [](const auto& each) { return each.second.effect; });

    Suspicion suspicion;
    for (const auto& [address, suspect] : suspects) {
        const std::optional<Location> read_at = specimen.locate(trace.stack(suspect.read), analysis::How::read);
        const std::string name = names.text(suspect.value.name);
        if (!read_at || std::ranges::count(suspicion.variables, name, &analysis::Variable::name) != 0) continue;
        const bool has_effect = suspect.effect != Effect::none;
        // A state that is converted as it is shown hides some of its parts from the trace.
        const std::optional<Shown> shown = has_effect ? specimen.attempt({}, patience, {suspect.change}) : std::nullopt;
        if (shown && !agree(question, *shown, specimen.result())) continue;
        if (suspicion.variables.empty() && has_effect) suspicion.change = {suspect.change};
        if (suspicion.variables.empty() && suspect.effect == Effect::reproduces_peer && suspect.value.type->is_number())
            suspicion.reproducing_value = number_text(*suspect.value.type, number_in(suspect.change.bytes));
        suspicion.variables.push_back(
            {.name = name,
             .declared = names.declared(names.variable_of(suspect.value.name)),
             .read_at = read_at,
             .values = {value_text(*suspect.value.type, suspect.value.bad, specimen.memory())}});
        if (suspicion.variables.size() == most_candidates) break;
    }
    return suspicion;
}

}  // namespace forkpoint::blame
