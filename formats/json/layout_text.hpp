#pragma once

// A layout as the tools hand it to a game that shows raw bytes, and as a game leaves it in its queue file.

#include <forkpoint/layout.hpp>

namespace forkpoint::formats {

/// The entry in the environment of a track whose raw bytes the tools have named. It holds layout_text().
inline constexpr const char* layout_key = "layout";
/// The one in which a game that shows raw bytes states their type.
inline constexpr const char* state_type_key = "state_type";

struct TypeLayout {
    /// As the user or the recording gave it.
    std::string type;
    std::size_t size = 0;
    /// Nothing in them leads out of the struct.
    std::vector<LayoutField> fields;
};

/// JSON, on one line.
std::string layout_text(const TypeLayout& layout);
/// Both throw Error.
TypeLayout read_layout_text(std::string_view text);
Layout checked_layout(const TypeLayout& layout);

}  // namespace forkpoint::formats
