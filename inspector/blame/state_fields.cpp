#include "inspector/blame/state_fields.hpp"

#include <algorithm>
#include <bit>

#include "core/state/path.hpp"
#include "inspector/blame/flow.hpp"

namespace forkpoint::blame {
namespace {

using detail::Shape;
using detail::Value;

constexpr std::size_t most_fields_followed = 16;
constexpr std::size_t most_places_tried = 8;

Value value_in(const Case& question, ByteView state, std::string_view path) {
    const Result<Value> root = question.schema ? Value::open(*question.schema, state) : Result<Value>(Value());
    return root && *root ? detail::find_path(*root, path, question.rules) : Value();
}

ShownValue unsigned_at(const std::byte* place, std::uint32_t width, ByteView state) {
    return {static_cast<std::size_t>(place - state.data()), {.kind = detail::Kind::unsigned_int, .width = width}};
}

std::optional<ShownValue> first_number(const Value& value, const Value& other, ByteView state) {
    if (value.number()) {
        ShownValue shown = unsigned_at(value.bytes().last(value.width()).data(), std::uint32_t(value.width()), state);
        if (value.shape() == Shape::boolean) shown.type.kind = detail::Kind::boolean;
        if (value.shape() == Shape::real) shown.type.kind = detail::Kind::real;
        if (value.type().kind == detail::Kind::signed_int || value.shape() == Shape::fixed) shown.type = value.type();
        if (value.type().kind == detail::Kind::json && value.shape() == Shape::integer)
            shown.type.kind = detail::Kind::signed_int;
        return shown;
    }
    if (value.shape() == Shape::text || value.shape() == Shape::bytes) {
        const ByteView theirs = other.shape() == value.shape() ? other.content() : ByteView();
        const auto place = std::ranges::mismatch(value.content(), theirs).in1;
        return place == value.content().end() ? std::nullopt : std::optional(unsigned_at(&*place, 1, state));
    }
    if (value.shape() != Shape::list && value.shape() != Shape::object) return {};
    const std::vector<detail::Member> theirs = other.shape() == value.shape() ? other.members() : decltype(theirs)();
    std::size_t index = 0;
    for (const detail::Member& member : value.members()) {
        const Value their = index < theirs.size() ? theirs[index].value : Value();
        ++index;
        if (their && std::ranges::equal(their.bytes(), member.value.bytes())) continue;
        if (std::optional<ShownValue> found = first_number(member.value, their, state)) return found;
    }
    return {};
}

/// As a number, where it is one.
double number_of(const detail::Type& type, ByteView bytes) {
    const std::uint64_t bits = number_in(bytes);
    if (type.kind == detail::Kind::real)
        return type.width == 4 ? std::bit_cast<float>(std::uint32_t(bits)) : std::bit_cast<double>(bits);
    const std::uint64_t unused = 64 - 8 * type.width;
    if (type.kind == detail::Kind::unsigned_int) return static_cast<double>(bits);
    return static_cast<double>(static_cast<std::int64_t>(bits << unused) >> unused);
}

/// For a value that is converted as it is shown, as into JSON. Among the loads behind it, those of an equal number are
/// tried: the one to take is that whose change after the tick changes the shown value.
std::optional<LiveValue> converted_value(const Specimen& specimen, const Trace& trace, const Patches& patches,
                                         const ShownValue& shown, const Patience& patience) {
    const ByteView bytes = ByteView(trace.shown.state).subspan(shown.offset, shown.type.width);
    const Address first = trace.shown.address + shown.offset;
    std::map<Moment, Address, std::greater<>> loads;
    for (const auto& [address, moment] : sources_of_shown(trace, {first, first + bytes.size()}, true)) {
        if (moment != never) loads.try_emplace(moment, address);
    }
    std::size_t tried = 0;
    for (const auto& [moment, address] : loads) {
        const Access& load = *trace.at(moment).load();
        const ByteView loaded = trace.loaded(moment, load);
        const Mapping* mapping = specimen.mapping_at(address);
        if (loaded.empty() || loaded.size() > 8 || (mapping && !mapping->is_writable)) continue;
        for (const detail::Kind kind : {detail::Kind::signed_int, detail::Kind::unsigned_int, detail::Kind::real}) {
            const detail::Type type{.kind = kind, .width = load.size};
            if (kind == detail::Kind::real && load.size < 4) continue;
            const double number = number_of(type, loaded);
            const double wanted = number_of(shown.type, bytes);
            if (number != wanted && (kind != detail::Kind::real || float(number) != float(wanted))) continue;
            if (++tried > most_places_tried) return {};
            const bool is_real = kind == detail::Kind::real || shown.type.kind == detail::Kind::real;
            Patch change{trace.span(moment, load).begin, {loaded.begin(), loaded.end()}};
            is_real ? change.bytes.back() ^= std::byte{0x20} : change.bytes.front() ^= std::byte{1};
            const std::optional<Shown> result = specimen.attempt(patches, patience, {change});
            const auto changed =
                result ? std::ranges::mismatch(result->state, trace.shown.state).in2 - trace.shown.state.begin() : -1;
            // JSON has a tag before the number, which may change with it.
            if (changed + 1 >= std::ptrdiff_t(shown.offset) && changed < std::ptrdiff_t(shown.offset + bytes.size()))
                return LiveValue{change.address,
                                 is_real ? detail::Type{.kind = detail::Kind::real, .width = load.size} : type};
            break;
        }
    }
    return {};
}

/// The memory outside the tick's locals from which a byte was last copied, on its way through those.
std::optional<Arrival> copy_into(const Specimen& specimen, const Trace& trace, Address byte, Moment before) {
    std::optional<Arrival> arrival = arrival_of(trace, byte, 0, before);
    while (arrival && arrival->source && specimen.is_local(*arrival->source))
        arrival = arrival_of(trace, *arrival->source, 0, arrival->origin);
    return arrival && arrival->source ? arrival : std::nullopt;
}

/// A world that is only a copy is overwritten in every tick, from memory that is not shown itself.
Address original_of(const Specimen& specimen, const Trace& trace, Address address) {
    const std::optional<Arrival> copy = copy_into(specimen, trace, address, trace.tick_over);
    if (!copy || !arrival_of(trace, *copy->source, 0, copy->origin)) return address;
    const std::map<Address, Moment> shown =
        sources_of_shown(trace, {trace.shown.address, trace.shown.address + trace.shown.state.size()}, false);
    const auto is_foreign = [&](const std::optional<Arrival>& each) { return each && !shown.contains(*each->source); };
    constexpr std::size_t samples = 16;
    std::size_t copied = 0;
    for (std::size_t sample = 0; sample < samples && !shown.empty(); ++sample) {
        const Address byte = std::next(shown.begin(), std::ptrdiff_t(sample * shown.size() / samples))->first;
        copied += is_foreign(copy_into(specimen, trace, byte, trace.tick_over)) ? 1 : 0;
    }
    return is_foreign(copy) && 2 * copied > samples ? *copy->source : address;
}

}  // namespace

std::optional<ShownValue> shown_value(const Case& question, const std::string& path, ByteView state, ByteView other) {
    if (const Value value = value_in(question, state, path))
        return first_number(value, value_in(question, other, path), state);
    const std::vector<std::string_view> above = detail::paths_above(path);
    const Value list = above.empty() ? Value() : value_in(question, state, above.back());
    if (!list || list.type().kind != detail::Kind::list) return {};
    return unsigned_at(list.bytes().data(), 4, state);
}

std::vector<std::pair<std::size_t, std::size_t>> differing_bytes(const Case& question,
                                                                 std::span<const std::string> paths, ByteView good,
                                                                 ByteView bad) {
    std::vector<std::pair<std::size_t, std::size_t>> offsets;
    for (const std::string& path : paths.first(std::min(paths.size(), most_fields_followed))) {
        const Value a = value_in(question, good, path);
        const Value b = value_in(question, bad, path);
        if (!a || !b) continue;
        const auto [in_a, in_b] = std::ranges::mismatch(a.bytes(), b.bytes());
        if (in_a != a.bytes().end() && in_b != b.bytes().end())
            offsets.emplace_back(&*in_a - good.data(), &*in_b - bad.data());
    }
    const auto [in_good, in_bad] = std::ranges::mismatch(good, bad);
    if ((offsets.empty() || good.size() != bad.size()) && in_good != good.end() && in_bad != bad.end())
        offsets.emplace_back(in_good - good.begin(), in_bad - bad.begin());
    return offsets;
}

std::string LiveValue::text(ByteView bytes) const {
    return detail::describe(std::make_shared<detail::Schema>(std::vector{type}, 0), bytes);
}

std::optional<LiveValue> live_value(const Specimen& specimen, const Trace& trace, const Patches& patches,
                                    const ShownValue& shown, const Patience& patience) {
    std::optional<LiveValue> live = LiveValue{trace.shown.address + shown.offset, shown.type};
    bool was_taken = false;
    for (Moment before = trace.size();; was_taken = true) {
        const std::optional<Arrival> arrival = arrival_of(trace, live->address, trace.tick_over, before);
        if (!arrival) break;
        const Access* load = arrival->source ? trace.at(arrival->origin).load() : nullptr;
        if (!load || (load->has_values && load->size < shown.type.width)) {
            live = converted_value(specimen, trace, patches, shown, patience);
            break;
        }
        live->address = *arrival->source;
        before = arrival->origin;
    }
    if (!live || (!was_taken && live->address == trace.shown.address + shown.offset)) return {};
    live->address = original_of(specimen, trace, live->address);
    return live;
}

}  // namespace forkpoint::blame
