#pragma once

#include <queue>

#include "inspector/blame/heap.hpp"
#include "inspector/blame/names.hpp"

namespace forkpoint::blame {

/// The same object, or array of them, in the good run and in the bad one.
struct Piece {
    Address good = 0;
    Address bad = 0;
    const DataType* type = nullptr;
    Names::Name name = 0;
    /// If not 0, so many in a row.
    std::uint64_t count = 0;
    /// A static's guard, which goes with it and has no name of its own.
    bool is_guard = false;

    std::uint64_t size() const { return type->size * std::max<std::uint64_t>(count, 1); }
};

/// Walks the variables of two games with one layout side by side, through pointers and containers, and finds which
/// object of one is which of the other. The two may be the same game.
class Pairing {
public:
    /// Follows no more than `hops` pointers or containers in a row.
    Pairing(const Specimen& good, const Specimen& bad, int hops, const Patience& patience);

    /// What is not taken apart further: plain data, a pointer that was not followed, a container as a whole.
    const std::vector<Piece>& pieces() const { return pieces_; }
    /// The members or the elements of plain data for which `wanted` holds. Empty for a single value.
    std::vector<Piece> parts_of(const Piece& piece, const std::function<bool(const Piece&)>& wanted);
    /// The single value that holds an address of the bad run.
    std::optional<Piece> value_at(Address bad);

    /// What makes the piece in the bad run what it is in the good one. Empty if it is that already.
    Patches patches_for(const Piece& piece) const;
    /// The good run's heap, with its pointers to paired objects turned to their counterparts.
    Patch good_heap() const;

    const Names& names() const { return names_; }
    const Memory& good_memory() const { return good_memory_; }
    const Memory& bad_memory() const { return bad_memory_; }
    const Heap& good_blocks() const { return good_heap_; }

private:
    /// Two pointers to be followed. Those whose pointees are most alike come first, since a list that holds shared
    /// objects in another order would otherwise pair them wrongly.
    struct Link {
        std::size_t unlikeness = 0;
        std::size_t order = 0;
        Piece pointer;
        Address good = 0;
        Address bad = 0;
        int hops = 0;
        bool operator<(const Link& other) const {
            return std::pair(unlikeness, order) > std::pair(other.unlikeness, other.order);
        }
    };
    struct Counterpart {
        Address end = 0;
        Address bad = 0;
    };

    void visit(const Piece& piece, int hops);
    bool visit_vector(const Piece& piece, int hops);
    bool visit_nodes(const Piece& piece, int hops);
    void defer(const Piece& pointer, Address good, Address bad, int hops);
    bool follow(const Link& link);
    bool pair(const Piece& piece);
    std::optional<Address> counterpart_of(Address good) const;
    void turn_pointers(Address address, Bytes& bytes) const;
    bool has_same_key(const DataType& key, Address good, Address bad) const;

    const Specimen& good_;
    const Specimen& bad_;
    const Patience& patience_;
    CachedMemory good_memory_;
    CachedMemory bad_memory_;
    Heap good_heap_;
    Heap bad_heap_;
    std::vector<Root> roots_;
    Names names_;
    std::vector<Piece> pieces_;
    std::priority_queue<Link> links_;
    std::size_t links_made_ = 0;
    std::map<Address, Counterpart> counterparts_;
    std::map<Address, Address> claimed_;
    std::map<Address, std::size_t> by_bad_address_;
};

}  // namespace forkpoint::blame
