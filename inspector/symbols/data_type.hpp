#pragma once

#include <functional>
#include <map>

#include "inspector/model/verdict.hpp"
#include "inspector/symbols/memory.hpp"

namespace forkpoint::blame {

struct DataType;

struct DataMember {
    /// Empty for a base class, and for the insides of the standard library.
    std::string name;
    std::uint64_t offset = 0;
    const DataType* type = nullptr;
    std::optional<analysis::Location> declared;
};

/// A type of the game's program, as far as it matters for comparing two of its objects.
struct DataType {
    enum class Kind : std::uint8_t {
        boolean,
        signed_int,
        unsigned_int,
        real,
        array,
        record,
        pointer,
        reference,
        owner,  ///< A smart pointer.
        // The standard library's containers.
        string,
        vector,
        deque,
        list,
        tree,
        hash_table,
        opaque,   ///< A union, a library's class, or one that is only declared: it is taken whole.
        foreign,  ///< Forkpoint's, or a handle on something that the system keeps: it is left alone.
    };

    Kind kind = Kind::opaque;
    std::string name;
    std::uint64_t size = 0;
    /// Whether its bytes are all there is to it: no pointer, and nothing foreign.
    bool is_plain = false;
    bool is_polymorphic = false;
    /// For a tree or a hash table: its elements are pairs of key and value.
    bool is_map = false;
    /// An opaque std::optional, whose flag follows its target.
    bool is_optional = false;
    std::vector<DataMember> members;
    std::map<std::int64_t, std::string> enumerators;
    /// The element or the pointee, which may be the type itself. Null if it is not known.
    std::function<const DataType*()> target = [] { return nullptr; };

    bool is_number() const { return kind <= Kind::real; }
    bool points() const { return kind >= Kind::pointer && kind <= Kind::owner; }
    bool is_container() const { return kind >= Kind::string && kind <= Kind::hash_table; }
};

/// A variable that can be reached without following a pointer.
struct Root {
    std::string name;
    std::optional<analysis::Location> declared;
    const DataType* type = nullptr;
    /// 0 for a pointer that is held in a register.
    Address address = 0;
    std::uint64_t held = 0;
    /// For a static that is built on first use: the flag that says so.
    Address guard = 0;
};

}  // namespace forkpoint::blame
