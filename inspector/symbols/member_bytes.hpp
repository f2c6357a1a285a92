#pragma once

// What follows from where a type's members lie, once they are read.

#include "inspector/layouts/debug_layout.hpp"

namespace forkpoint::blame {

using analysis::LaidOutMember;

/// With all its elements.
std::size_t whole_size(const LaidOutMember& member);

LaidOutMember left_out(std::size_t size, std::string reason, bool is_a_loss = false);
LaidOutMember as_bytes(std::size_t size, std::string reason = {});

/// Throws formats::Error if that is too large for a state.
LaidOutMember array_of(LaidOutMember element, std::size_t count);

/// Puts the members in order, and a copy of `filler` into each gap.
void fill_gaps(std::vector<LaidOutMember>& members, std::size_t size, const LaidOutMember& filler);
LaidOutMember padding();

/// Whether it, or any member inside it, is left out and is no padding.
bool leaves_out_a_member(const LaidOutMember& member);

/// The bytes in which some alternative has data, and none a pointer.
LaidOutMember union_of(const std::vector<LaidOutMember>& alternatives, std::size_t size);

}  // namespace forkpoint::blame
