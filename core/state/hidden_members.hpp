#pragma once

// The members that a game left out of its state on purpose, as a track's environment lists them.

#include <forkpoint/detail/schema.hpp>
#include <map>

namespace forkpoint::detail {

/// An entry for each kind that the schema has, with the first few paths, as in "physics, units[*].body".
std::map<std::string, std::string> hidden_member_entries(const Schema& schema);

/// The paths that the entry of this kind lists.
std::vector<std::string> hidden_members(const std::map<std::string, std::string>& environment, Hiding hiding);

}  // namespace forkpoint::detail
