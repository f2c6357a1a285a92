#include "inspector/blame/names.hpp"

#include <algorithm>

namespace forkpoint::blame {
namespace {

constexpr std::size_t most_labels = 12;

}  // namespace

Names::Name Names::root(const Root& root) {
    const auto name = static_cast<Name>(nodes_.size());
    nodes_.push_back({name, name, root.name, &root.declared});
    return name;
}

Names::Name Names::add(Name of, std::string label, const std::optional<analysis::Location>* declared) {
    Node node = nodes_[of];
    node.parent = of;
    node.label = std::move(label);
    node.is_arrow = false;
    if (declared && *declared) node.declared = declared;
    nodes_.push_back(std::move(node));
    return static_cast<Name>(nodes_.size() - 1);
}

Names::Name Names::member(Name of, const DataMember& member) {
    if (member.name.empty()) return of;
    const Name name = add(of, (nodes_[of].is_arrow ? "->" : ".") + member.name, &member.declared);
    if (!nodes_[name].is_element && !nodes_[name].is_in_chain) nodes_[name].variable = name;
    return name;
}

Names::Name Names::element(Name of, const std::string& subscript) {
    const Name name = add(of, '[' + subscript + ']', nullptr);
    if (!nodes_[of].is_in_chain && !nodes_[of].label.starts_with('[')) nodes_[name].variable = of;
    nodes_[name].is_element = true;
    return name;
}

Names::Name Names::pointee(Name of, bool by_arrow, bool is_chain) {
    const Name name = add(of, "", nullptr);
    nodes_[name].is_arrow = by_arrow;
    nodes_[name].is_element = false;
    nodes_[name].is_in_chain = nodes_[of].is_in_chain || is_chain;
    return name;
}

std::optional<analysis::Location> Names::declared(Name name) const {
    return *nodes_[name].declared;
}

std::vector<std::string_view> Names::labels_of(Name name) const {
    std::vector<std::string_view> labels;
    for (;; name = nodes_[name].parent) {
        if (!nodes_[name].label.empty()) labels.push_back(nodes_[name].label);
        if (nodes_[name].parent == name) break;
    }
    std::ranges::reverse(labels);
    return labels;
}

std::string Names::text(Name name) const {
    std::string text;
    for (const std::string_view label : labels_of(name)) text += label;
    return text;
}

std::string Names::general_text(Name name) const {
    std::string text;
    for (const std::string_view label : labels_of(name)) text += label.starts_with('[') ? "[*]" : label;
    return text;
}

std::string Names::common_text(std::span<const Name> names) const {
    std::vector<std::string_view> common = labels_of(names.front());
    bool are_alike = common.size() <= most_labels;
    for (const Name name : names.subspan(1)) {
        const std::vector<std::string_view> labels = labels_of(name);
        are_alike = are_alike && general_text(name) == general_text(names.front());
        for (std::size_t i = 0; i < std::min(labels.size(), common.size()); ++i) {
            if (labels[i] != common[i] && common[i].starts_with('[')) common[i] = "[*]";
        }
    }
    if (!are_alike) common.resize(labels_of(variable_of(names.front())).size());
    while (common.back() == "[*]") common.pop_back();
    std::string joined;
    for (const std::string_view label : common) joined += label;
    return joined;
}

}  // namespace forkpoint::blame
