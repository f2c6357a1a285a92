#include "inspector/blame/pairing.hpp"

#include <algorithm>
#include <cstring>

#include "inspector/blame/containers.hpp"

namespace forkpoint::blame {
namespace {

using TypeKind = DataType::Kind;

constexpr std::size_t most_pieces = 4'000'000;
constexpr std::size_t bytes_compared_for_likeness = 256;
/// glibc may hand out a block that is this much larger than was asked for.
constexpr std::uint64_t block_slack = 16;
constexpr std::size_t patch_step = 4096;

const DataType guard_type{.size = 8, .is_plain = true};

bool leads_to_its_kind(const DataType& type) {
    return std::ranges::any_of(type.members, [&](const DataMember& member) {
        const DataType* target = member.type->points() ? member.type->target() : nullptr;
        return target && (target == &type || (!type.name.empty() && target->name == type.name));
    });
}

Piece part_at(const Piece& whole, std::uint64_t offset, const DataType* type, Names::Name name) {
    return {whole.good + offset, whole.bad + offset, type, name};
}

/// An array is a row of its elements.
Piece as_row(Piece piece) {
    if (piece.count != 0 || piece.type->kind != TypeKind::array) return piece;
    const DataType* element = piece.type->target();
    if (element->size == 0 || piece.type->size == 0) return piece;
    piece.count = piece.type->size / element->size;
    piece.type = element;
    return piece;
}

}  // namespace

Pairing::Pairing(const Specimen& good, const Specimen& bad, int hops, const Patience& patience)
    : good_(good),
      bad_(bad),
      patience_(patience),
      good_memory_(good.memory()),
      bad_memory_(bad.memory()),
      good_heap_(good, good_memory_),
      bad_heap_(bad, bad_memory_),
      roots_(good.program().roots(good.registers(), good_memory_)) {
    const std::vector<Root> others = bad.program().roots(bad.registers(), bad_memory_);
    if (!std::ranges::equal(roots_, others, {}, &Root::name, &Root::name))
        throw formats::Error(Code::unsupported, "the two runs do not have the same variables");
    std::vector<Piece> objects;
    for (std::size_t i = 0; i < roots_.size(); ++i) {
        const Piece root{roots_[i].address, others[i].address, roots_[i].type, names_.root(roots_[i])};
        const Mapping* mapping = bad.mapping_at(root.bad);
        // A reference among the locals is no variable, and a game that is held by a pointer is not replaced as a whole.
        if (root.good == 0) defer(root, roots_[i].held, others[i].held, hops + 1);
        if (!mapping || !mapping->is_writable || !pair(root)) continue;
        objects.push_back(root);
        if (roots_[i].guard != 0)
            pieces_.push_back({roots_[i].guard, others[i].guard, &guard_type, root.name, 0, true});
    }
    for (const Piece& object : objects) visit(object, hops + (object.type->points() && bad.is_on_stack(object.bad)));
    while (!links_.empty()) {
        const Link link = links_.top();
        links_.pop();
        if (!follow(link) && link.pointer.good != 0) pieces_.push_back(link.pointer);
    }
}

bool Pairing::pair(const Piece& piece) {
    const auto after = claimed_.upper_bound(piece.bad);
    const bool is_claimed = after != claimed_.begin() && std::prev(after)->second > piece.bad;
    if (piece.size() == 0 || is_claimed || (counterpart_of(piece.good) && counterpart_of(piece.good + 1))) return false;
    counterparts_[piece.good] = {piece.good + piece.size(), piece.bad};
    claimed_[piece.bad] = piece.bad + piece.size();
    return true;
}

// A pointer just past an object counts as its own.
std::optional<Address> Pairing::counterpart_of(Address good) const {
    const auto after = counterparts_.upper_bound(good);
    if (after == counterparts_.begin() || std::prev(after)->second.end < good) return {};
    return std::prev(after)->second.bad + (good - std::prev(after)->first);
}

void Pairing::visit(const Piece& given, int hops) {
    const Piece piece = as_row(given);
    const DataType& type = *piece.type;
    if (type.kind == TypeKind::foreign || piece.size() == 0) return;
    if (pieces_.size() + links_made_ > most_pieces)
        throw formats::Error(Code::limit, "the game has too many objects to be compared");
    if (pieces_.size() % 1024 == 0) patience_.check();
    if (type.is_plain) return pieces_.push_back(piece);
    if (piece.count != 0) {
        for (std::uint64_t index = 0; index < piece.count; ++index) {
            const Address offset = index * type.size;
            // Save slots that were never used are many, and hold nothing.
            const auto is_blank = [&](const Memory& memory, Address first) {
                return std::ranges::all_of(memory.bytes(first + offset, type.size),
                                           [](std::byte each) { return each == std::byte{0}; });
            };
            if (piece.count > 64 && is_blank(good_memory_, piece.good) && is_blank(bad_memory_, piece.bad)) continue;
            visit(part_at(piece, offset, &type, names_.element(piece.name, std::to_string(index))), hops);
        }
    } else if (type.kind == TypeKind::record) {
        for (const DataMember& member : type.members)
            visit(part_at(piece, member.offset, member.type, names_.member(piece.name, member)), hops);
    } else if (type.points()) {
        defer(piece, good_memory_.word(piece.good), bad_memory_.word(piece.bad), hops);
    } else if (type.kind == TypeKind::string && has_same_key(type, piece.good, piece.bad)) {
        return;
    } else if (hops <= 0 || !(type.kind == TypeKind::vector ? visit_vector(piece, hops) : visit_nodes(piece, hops))) {
        pieces_.push_back(piece);
    }
}

bool Pairing::visit_vector(const Piece& piece, int hops) {
    const DataType* element = piece.type->target();
    const std::optional<Span> good = buffer_of(*piece.type, piece.good, good_memory_);
    const std::optional<Span> bad = buffer_of(*piece.type, piece.bad, bad_memory_);
    if (element && element->kind == TypeKind::foreign) return true;
    if (!element || element->size == 0 || !good || !bad || good->size() != bad->size()) return false;
    const Piece row{good->begin, bad->begin, element, piece.name, good->size() / element->size};
    if (row.count != 0 && pair(row)) visit(row, hops - 1);
    return true;
}

bool Pairing::has_same_key(const DataType& key, Address good, Address bad) const {
    if (key.is_plain) return good_memory_.bytes(good, key.size) == bad_memory_.bytes(bad, key.size);
    if (key.kind != TypeKind::string) return false;
    const std::optional<Span> a = buffer_of(key, good, good_memory_);
    const std::optional<Span> b = buffer_of(key, bad, bad_memory_);
    return a && b && good_memory_.bytes(a->begin, a->size()) == bad_memory_.bytes(b->begin, b->size());
}

bool Pairing::visit_nodes(const Piece& piece, int hops) {
    const DataType& type = *piece.type;
    const DataType* element = type.is_container() ? type.target() : nullptr;
    if (element && element->kind == TypeKind::foreign) return true;
    if (!element || (type.is_map && element->members.size() < 2)) return false;
    const auto good = elements_of(type, piece.good, good_memory_);
    const auto bad = elements_of(type, piece.bad, bad_memory_);
    if (!good || !bad || good->size() != bad->size()) return false;
    // The number of buckets outlasts the elements, and decides the order of later ones.
    if (type.kind == TypeKind::hash_table && good_memory_.word(piece.good + 8) != bad_memory_.word(piece.bad + 8))
        return false;
    const bool has_keys = type.kind == TypeKind::tree || type.kind == TypeKind::hash_table;
    const DataType& key = type.is_map ? *element->members[element->members.size() - 2].type : *element;
    if (has_keys && !std::ranges::equal(*good, *bad, [&](Address a, Address b) { return has_same_key(key, a, b); }))
        return false;
    for (std::size_t index = 0; index < good->size() && (type.is_map || !has_keys); ++index) {
        const std::string subscript = has_keys ? value_text(key, (*good)[index], good_memory_) : std::to_string(index);
        Piece each{(*good)[index], (*bad)[index], element, names_.element(piece.name, subscript)};
        if (type.is_map) each = part_at(each, element->members.back().offset, element->members.back().type, each.name);
        if (pair(each)) visit(each, hops - 1);
    }
    return true;
}

void Pairing::defer(const Piece& pointer, Address good, Address bad, int hops) {
    const DataType* target = pointer.type->target();
    if (target && target->kind == TypeKind::foreign) return;
    std::size_t unlikeness = pointer.type->kind == TypeKind::owner ? 0 : 1;
    const std::size_t size = unlikeness == 0 || !target ? 0 : std::min(target->size, bytes_compared_for_likeness);
    for (Address offset = 0; offset < size; offset += 4) {
        const auto is_pointer = [&](const Heap& heap, const Memory& memory, Address object) {
            return heap.contains(memory.word((object + offset) / 8 * 8));
        };
        if (is_pointer(good_heap_, good_memory_, good) && is_pointer(bad_heap_, bad_memory_, bad)) continue;
        unlikeness += good_memory_.number(good + offset, 4) != bad_memory_.number(bad + offset, 4) ? 1 : 0;
    }
    links_.push({unlikeness, links_made_++, pointer, good, bad, hops});
}

bool Pairing::follow(const Link& link) {
    const DataType* target = link.pointer.type->target();
    const Mapping* good_mapping = good_.mapping_at(link.good);
    const Mapping* bad_mapping = bad_.mapping_at(link.bad);
    if (link.hops <= 0 || !target || !good_mapping || !bad_mapping || !bad_mapping->is_writable) return false;
    if ((target->kind == TypeKind::opaque && !target->is_plain) || target->size == 0) return false;
    // Two places in statics or on the stack are two objects.
    if (link.good != link.bad && (good_.program().modules().at(link.good) || good_.is_on_stack(link.good)))
        return false;

    Piece pointee{link.good, link.bad, target};
    if (target->is_polymorphic) {
        const Address table = good_memory_.word(link.good);
        if (table != bad_memory_.word(link.bad)) return false;
        // The table says how far into the whole object this base lies.
        if (const DataType* whole = good_.program().class_of_table(table))
            pointee = part_at(pointee, good_memory_.word(table - 16), whole, 0);
    }
    const std::optional<Span> good_block = good_heap_.block_at(pointee.good);
    const std::optional<Span> bad_block = bad_heap_.block_at(pointee.bad);
    const bool is_chain = leads_to_its_kind(*pointee.type);
    if (good_block && bad_block && good_block->begin == pointee.good && bad_block->begin == pointee.bad &&
        !target->is_polymorphic && link.pointer.type->kind != TypeKind::reference) {
        const auto [smaller, larger] = std::minmax({good_block->size(), bad_block->size()});
        if (larger - smaller > block_slack || smaller < target->size) return false;
        if (smaller >= 2 * target->size && smaller > target->size + block_slack) pointee.count = smaller / target->size;
    }
    if (!pair(pointee)) return false;
    pointee.name = names_.pointee(link.pointer.name, link.pointer.type->kind != TypeKind::reference, is_chain);
    visit(pointee, link.hops - 1);
    return true;
}

std::vector<Piece> Pairing::parts_of(const Piece& given, const std::function<bool(const Piece&)>& wanted) {
    const Piece piece = as_row(given);
    std::vector<Piece> parts;
    for (std::uint64_t index = 0; index < piece.count; ++index) {
        Piece part = part_at(piece, index * piece.type->size, piece.type, piece.name);
        if (!wanted(part)) continue;
        part.name = names_.element(piece.name, std::to_string(index));
        parts.push_back(part);
    }
    if (piece.count != 0 || piece.type->kind != TypeKind::record) return parts;
    for (const DataMember& member : piece.type->members) {
        Piece part = part_at(piece, member.offset, member.type, piece.name);
        if (part.size() == 0 || !wanted(part)) continue;
        part.name = names_.member(piece.name, member);
        parts.push_back(part);
    }
    return parts;
}

std::optional<Piece> Pairing::value_at(Address bad) {
    for (std::size_t index = by_bad_address_.empty() ? 0 : pieces_.size(); index < pieces_.size(); ++index) {
        if (!pieces_[index].is_guard) by_bad_address_[pieces_[index].bad] = index;
    }
    const auto holds = [&](const Piece& piece) { return bad - piece.bad < piece.size(); };
    const auto after = by_bad_address_.upper_bound(bad);
    if (after == by_bad_address_.begin() || !holds(pieces_[std::prev(after)->second])) return {};
    for (Piece piece = as_row(pieces_[std::prev(after)->second]);; piece = as_row(piece)) {
        if (piece.count != 0) {
            const std::uint64_t index = (bad - piece.bad) / piece.type->size;
            piece =
                part_at(piece, index * piece.type->size, piece.type, names_.element(piece.name, std::to_string(index)));
            continue;
        }
        const std::vector<Piece> parts = parts_of(piece, holds);
        if (parts.empty()) return piece;
        piece = parts.front();
    }
}

void Pairing::turn_pointers(Address address, Bytes& bytes) const {
    for (std::size_t at = -address % 8; at + 8 <= bytes.size(); at += 8) {
        const Address pointer = number_in(ByteView(bytes).subspan(at, 8));
        const std::optional<Address> turned = good_heap_.contains(pointer) ? counterpart_of(pointer) : std::nullopt;
        if (turned) std::memcpy(&bytes[at], &*turned, 8);
    }
}

Patches Pairing::patches_for(const Piece& piece) const {
    // What is large would only crowd the caches.
    const bool is_large = piece.size() > 16 * patch_step;
    const Memory& good = is_large ? good_.memory() : good_memory_;
    const Memory& bad = is_large ? bad_.memory() : bad_memory_;
    Patches patches;
    for (Address offset = 0; offset < piece.size(); offset += patch_step) {
        const std::size_t size = std::min<std::size_t>(patch_step, piece.size() - offset);
        Bytes bytes = good.bytes(piece.good + offset, size);
        if (!piece.type->is_plain) turn_pointers(piece.good + offset, bytes);
        const Bytes present = bad.bytes(piece.bad + offset, size);
        if (bytes.size() == present.size() && bytes != present)
            patches.push_back({piece.bad + offset, std::move(bytes)});
    }
    return patches;
}

Patch Pairing::good_heap() const {
    Patch image = good_heap_.image();
    turn_pointers(image.address, image.bytes);
    return image;
}

}  // namespace forkpoint::blame
