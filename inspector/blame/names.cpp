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

Names::Name Names::add(Name of, std::string label, const std::optional<analysis::Location>* declared, bool is_part) {
    const auto name = static_cast<Name>(nodes_.size());
    const Node& parent = nodes_[of];
    is_part = is_part || parent.is_part;
    nodes_.push_back({of, is_part || label.empty() ? parent.variable : name, std::move(label),
                      declared && *declared ? declared : parent.declared, false, is_part});
    return name;
}

Names::Name Names::member(Name of, const DataMember& member) {
    if (member.name.empty()) return of;
    return add(of, (nodes_[of].is_arrow ? "->" : ".") + member.name, &member.declared, false);
}

Names::Name Names::element(Name of, const std::string& subscript) {
    return add(of, '[' + subscript + ']', nullptr, true);
}

Names::Name Names::pointee(Name of, bool by_arrow, bool is_chain) {
    const Name name = add(of, "", nullptr, is_chain);
    nodes_[name].is_arrow = by_arrow;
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

std::string Names::common_text(std::span<const Name> names) const {
    std::vector<std::string_view> common = labels_of(names.front());
    const Name variable = variable_of(names.front());
    if (common.size() > most_labels) return text(variable);
    for (const Name name : names.subspan(1)) {
        const std::vector<std::string_view> labels = labels_of(name);
        if (labels.size() != common.size()) return text(variable);
        for (std::size_t i = 0; i < labels.size(); ++i) {
            if (labels[i] == common[i]) continue;
            if (!labels[i].starts_with('[') || !common[i].starts_with('[')) return text(variable);
            common[i] = "[*]";
        }
    }
    while (common.back() == "[*]") common.pop_back();
    std::string joined;
    for (const std::string_view label : common) joined += label;
    return joined;
}

}  // namespace forkpoint::blame
