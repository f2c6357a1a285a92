#pragma once

#include "inspector/blame/specimen.hpp"

namespace forkpoint::blame {

/// The blocks of a stopped game's heap, glibc's or the preloaded library's. Any other allocator's are not known.
class Heap {
public:
    Heap(const Specimen& specimen, const Memory& memory);

    bool contains(Address address) const;
    /// What the program may use of the block that holds the address.
    std::optional<Span> block_at(Address address) const;
    /// glibc's heap, whole, with every block marked as in use, so that another process can free any of them.
    Patch image() const;

private:
    const Memory& memory_;
    Span span_;
    std::optional<std::uint32_t> placement_;
    /// Where each of glibc's chunks begins, and where the last ends.
    std::vector<Address> chunks_;
};

/// Whether a number points into either kind of heap.
bool points_to_heap(const Specimen& specimen, std::uint64_t number);

}  // namespace forkpoint::blame
