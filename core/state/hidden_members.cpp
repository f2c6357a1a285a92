#include "core/state/hidden_members.hpp"

#include <array>

#include "core/state/path_list.hpp"

namespace forkpoint::detail {
namespace {

/// In the order of Hiding.
constexpr std::array<const char*, 3> hiding_keys = {"skipped_members", "local_pointers", "local_values"};
constexpr std::size_t most_hidden_paths = 32;

class HiddenFinder {
public:
    explicit HiddenFinder(const Schema& schema) : schema_(schema), enclosing_(schema.type_count()) {}

    void visit(TypeId id, const std::string& path) {
        if (enclosing_[id]) return;
        enclosing_[id] = true;
        const Type& type = schema_.type(id);
        for (const HiddenMember& member : type.hidden) {
            paths[static_cast<std::size_t>(member.hiding)].push_back(joined(path, member.name));
        }
        for (const Field& field : type.fields) {
            visit(field.type, joined(path, field.label.empty() ? field.name : field.label));
        }
        if (type.kind == Kind::optional) visit(type.element, path);
        if (type.kind == Kind::array || type.kind == Kind::list || type.kind == Kind::map) {
            visit(type.element, path + "[*]");
        }
        enclosing_[id] = false;
    }

    std::array<std::vector<std::string>, hiding_keys.size()> paths;

private:
    static std::string joined(const std::string& path, const std::string& name) {
        return path.empty() || name.empty() ? path + name : path + '.' + name;
    }

    const Schema& schema_;
    std::vector<bool> enclosing_;
};

}  // namespace

std::map<std::string, std::string> hidden_member_entries(const Schema& schema) {
    HiddenFinder finder(schema);
    finder.visit(schema.root(), "");
    std::map<std::string, std::string> entries;
    for (std::size_t kind = 0; kind < hiding_keys.size(); ++kind) {
        if (!finder.paths[kind].empty()) entries[hiding_keys[kind]] = join_paths(finder.paths[kind], most_hidden_paths);
    }
    return entries;
}

std::vector<std::string> hidden_members(const std::map<std::string, std::string>& environment, Hiding hiding) {
    const auto entry = environment.find(hiding_keys[static_cast<std::size_t>(hiding)]);
    return entry == environment.end() ? std::vector<std::string>() : split_paths(entry->second, most_hidden_paths);
}

}  // namespace forkpoint::detail
