#pragma once

// A type as a program's debug information has it. `symbols` reads it, or `no_tracer` says that it cannot.

#include <filesystem>

#include "formats/json/layout_text.hpp"

namespace forkpoint::analysis {

struct LaidOutMember {
    /// Without its `fields`. Padding and all else that is left out is local.
    LayoutField field;
    /// Why it is left out, or why it is compared as bytes.
    std::string reason{};
    /// Whether leaving it out may hide a difference that is no pointer's.
    bool is_a_loss = false;
    std::vector<LaidOutMember> members{};
};

struct DebugLayout {
    std::string type;
    std::size_t size = 0;
    std::vector<LaidOutMember> members;
};

/// Pointers to the `referable` types become references. Throws formats::Error, which names the cause.
DebugLayout read_debug_layout(const std::filesystem::path& program, const std::string& type,
                              const std::vector<std::string>& referable = {});

/// Of an ELF file, in hex. Empty for any other file.
std::string linker_id_of(const std::filesystem::path& file);

formats::TypeLayout plain_layout(const DebugLayout& layout);

struct PlacedMember {
    /// Of an array's elements only the first is listed, as in `units[0].hp`.
    std::string path;
    /// From the start of the whole type.
    std::size_t offset = 0;
    const LaidOutMember* member = nullptr;
    /// Whether it stands for the whole array, and not for its first element.
    bool is_array = false;

    std::size_t size() const;
    /// As in `struct`, `int` or `array`.
    std::string_view kind() const;
};

/// Each member, followed by those inside it.
std::vector<PlacedMember> placed_members(const DebugLayout& layout);

/// A header with the table for the C API.
std::string c_table(const DebugLayout& layout);
inline constexpr std::string_view c_table_mark = "/* Written by `forkpoint layout`";

}  // namespace forkpoint::analysis
