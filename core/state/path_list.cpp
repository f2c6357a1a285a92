#include "core/state/path_list.hpp"

#include <algorithm>

namespace forkpoint::detail {
namespace {

constexpr std::string_view path_separator = ", ";
constexpr std::string_view more_paths = "...";

}  // namespace

std::string join_paths(std::span<const std::string> paths, std::size_t most) {
    std::string text;
    for (std::size_t i = 0; i < std::min(paths.size(), most + 1); ++i) {
        if (i > 0) text += path_separator;
        text += i < most ? paths[i] : more_paths;
    }
    return text;
}

std::vector<std::string> split_paths(std::string_view text, std::size_t most) {
    std::vector<std::string> paths;
    while (!text.empty() && paths.size() < most) {
        const std::string_view path = text.substr(0, text.find(path_separator));
        if (!path.empty() && path != more_paths) paths.emplace_back(path);
        text.remove_prefix(std::min(text.size(), path.size() + path_separator.size()));
    }
    return paths;
}

std::string list_paths(const std::vector<FieldDiff>& fields) {
    std::vector<std::string> paths;
    paths.reserve(fields.size());
    for (const FieldDiff& field : fields) paths.push_back(field.path);
    return join_paths(paths, most_written_paths);
}

}  // namespace forkpoint::detail
