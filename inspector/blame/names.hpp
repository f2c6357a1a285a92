#pragma once

#include "inspector/symbols/data_type.hpp"

namespace forkpoint::blame {

/// The ways from the game's variables to their parts, as the source would write them. Each shares its start with
/// others.
class Names {
public:
    using Name = std::uint32_t;

    Name root(const Root& root);
    Name member(Name of, const DataMember& member);
    Name element(Name of, const std::string& subscript);
    /// `is_chain` if the pointee leads on to more of its kind.
    Name pointee(Name of, bool by_arrow, bool is_chain);

    /// What counts as one variable: the innermost array or container that holds the part by value, or the head of the
    /// linked list that does.
    Name variable_of(Name name) const { return nodes_[name].variable; }
    std::optional<analysis::Location> declared(Name name) const;
    std::string text(Name name) const;
    /// With `[*]` for every subscript.
    std::string general_text(Name name) const;
    /// One name for several parts of a variable: `units[*].heat` if they are that alike, or else the first one's
    /// variable.
    std::string common_text(std::span<const Name> names) const;

private:
    struct Node {
        Name parent = 0;
        Name variable = 0;
        std::string label;
        const std::optional<analysis::Location>* declared = nullptr;
        bool is_arrow = false;
        bool is_element = false;
        bool is_in_chain = false;
    };
    Name add(Name of, std::string label, const std::optional<analysis::Location>* declared);
    std::vector<std::string_view> labels_of(Name name) const;

    std::vector<Node> nodes_;
};

}  // namespace forkpoint::blame
