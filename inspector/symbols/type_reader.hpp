#pragma once

#include <deque>

#include "inspector/symbols/data_type.hpp"
#include "inspector/symbols/debug_index.hpp"

namespace forkpoint::blame {

/// Makes DataTypes from DWARF as they are asked for, and owns them.
class TypeReader {
public:
    struct Definition {
        const DebugIndex* index = nullptr;
        Dwarf_Die die;
    };
    /// Looks for a class in all modules, since a unit often only declares what it points to.
    using Finder = std::function<std::optional<Definition>(const std::string&)>;

    explicit TypeReader(Finder finder) : finder_(std::move(finder)) {}
    TypeReader(const TypeReader&) = delete;
    TypeReader& operator=(const TypeReader&) = delete;

    /// Of a variable or a member. Null for void.
    const DataType* type_of(const DebugIndex& index, Dwarf_Die entry);
    const DataType* class_named(const std::string& name);

private:
    const DataType* read(const DebugIndex& index, Dwarf_Die die);
    const DataType* read_array(const DebugIndex& index, Dwarf_Die die);
    const DataType* read_class(const DebugIndex& index, Dwarf_Die die);
    bool read_standard_class(const DebugIndex& index, Dwarf_Die die, DataType& type);
    void read_members(const DebugIndex& index, Dwarf_Die die, DataType& type);
    const DataType* keep(DataType type) { return &types_.emplace_back(std::move(type)); }

    Finder finder_;
    std::deque<DataType> types_;
    std::unordered_map<const void*, const DataType*> known_;
};

}  // namespace forkpoint::blame
