#include "inspector/blame/containers.hpp"

#include <fmt/format.h>

#include <bit>

#include "core/state/value.hpp"

namespace forkpoint::blame {
namespace {

using Elements = std::optional<std::vector<Address>>;

constexpr std::uint64_t most_elements = 1 << 20;
constexpr std::uint64_t largest_buffer = std::uint64_t{1} << 30;
constexpr std::size_t longest_value_shown = 32;

Elements chained(Address first, std::uint64_t count, Address value_at, const Memory& memory) {
    std::vector<Address> elements;
    for (Address node = first; elements.size() < count; node = memory.word(node)) {
        if (count > most_elements || !memory.number(node)) return {};
        elements.push_back(node + value_at);
    }
    return elements;
}

/// A node has its colour, its parent, its left and right child, and then its value.
Elements in_tree(Address root, std::uint64_t count, const Memory& memory) {
    std::vector<Address> elements;
    std::vector<Address> above;
    for (Address node = root; node != 0 || !above.empty();) {
        if (elements.size() + above.size() > std::min(count, most_elements)) return {};
        if (node != 0) {
            above.push_back(std::exchange(node, memory.word(node + 16)));
            continue;
        }
        elements.push_back(above.back() + 32);
        node = memory.word(above.back() + 24);
        above.pop_back();
    }
    return elements;
}

/// Each end has its place, the start and the end of its block, and that block's entry in the map.
Elements in_deque(Address object, std::uint64_t element_size, const Memory& memory) {
    std::vector<Address> elements;
    const std::uint64_t block_size = memory.word(object + 32) - memory.word(object + 24);
    Address entry = memory.word(object + 40);
    for (Address place = memory.word(object + 16); place != memory.word(object + 48);) {
        if (elements.size() > most_elements || !memory.number(place, 1)) return {};
        elements.push_back(std::exchange(place, place + element_size));
        if (place == memory.word(entry) + block_size) place = memory.word(entry += 8);
    }
    return elements;
}

std::string count_text(std::uint64_t count) {
    return fmt::format("{} element{}", count, count == 1 ? "" : "s");
}

}  // namespace

std::optional<Span> buffer_of(const DataType& type, Address object, const Memory& memory) {
    const Address begin = memory.word(object);
    const Span span{begin, memory.word(object + 8) + (type.kind == DataType::Kind::string ? begin : 0)};
    if (span.size() > largest_buffer || (span.size() != 0 && !memory.number(span.end - 1, 1))) return {};
    return span;
}

Elements elements_of(const DataType& type, Address object, const Memory& memory) {
    const std::uint64_t count = memory.word(length_word_of(type, object));
    const DataType* element = type.target();
    switch (type.kind) {
        case DataType::Kind::list: return chained(memory.word(object), count, 16, memory);
        case DataType::Kind::hash_table: return chained(memory.word(object + 16), count, 8, memory);
        case DataType::Kind::tree: return in_tree(memory.word(object + 16), count, memory);
        case DataType::Kind::deque:
            return element && element->size != 0 ? in_deque(object, element->size, memory) : std::nullopt;
        default: return {};
    }
}

Address length_word_of(const DataType& type, Address object) {
    switch (type.kind) {
        case DataType::Kind::list: return object + 16;
        case DataType::Kind::hash_table: return object + 24;
        case DataType::Kind::tree: return object + 40;
        case DataType::Kind::deque: return object + 48;
        default: return object + 8;
    }
}

std::string number_text(const DataType& type, std::uint64_t bits) {
    if (type.kind == DataType::Kind::real && type.size == 4)
        return fmt::to_string(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    if (type.kind == DataType::Kind::real && type.size == 8) return fmt::to_string(std::bit_cast<double>(bits));
    if (type.kind == DataType::Kind::boolean && bits <= 1) return bits == 1 ? "true" : "false";
    const std::uint64_t unused = 64 - 8 * type.size;
    const std::int64_t extended = static_cast<std::int64_t>(bits << unused) >> unused;
    for (const std::int64_t value : {extended, static_cast<std::int64_t>(bits)}) {
        if (type.enumerators.contains(value)) return type.enumerators.at(value);
    }
    return type.kind == DataType::Kind::signed_int ? fmt::to_string(extended) : fmt::to_string(bits);
}

std::string value_text(const DataType& type, Address object, const Memory& memory) {
    if (type.is_number() && type.size != 0) return number_text(type, memory.number(object, type.size).value_or(0));
    if (type.points()) return memory.word(object) == 0 ? "null" : "an object";
    if (const DataType* held = type.is_optional ? type.target() : nullptr)
        return memory.number(object + held->size, 1) == 0U ? "no value" : value_text(*held, object, memory);
    if (type.is_plain) {
        const Bytes bytes = memory.bytes(object, std::min<std::size_t>(type.size, longest_value_shown));
        return detail::hex_text(bytes) + (type.size > bytes.size() ? "..." : "");
    }
    if (type.kind == DataType::Kind::string || type.kind == DataType::Kind::vector) {
        const std::optional<Span> buffer = buffer_of(type, object, memory);
        const DataType* element = type.target();
        if (buffer && type.kind == DataType::Kind::string) {
            const Bytes text = memory.bytes(buffer->begin, std::min<std::size_t>(buffer->size(), longest_value_shown));
            return detail::quoted_text({reinterpret_cast<const char*>(text.data()), text.size()});
        }
        if (buffer && element && element->size != 0) return count_text(buffer->size() / element->size);
    } else if (const Elements elements = elements_of(type, object, memory)) {
        return count_text(elements->size());
    }
    return "an object";
}

}  // namespace forkpoint::blame
