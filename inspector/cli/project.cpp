#include "inspector/cli/project.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/json/parse.hpp"

namespace forkpoint::cli {
namespace {

namespace fs = std::filesystem;
using formats::Error;

std::string member_name(const Option& option) {
    return option.name.substr(2);
}

std::map<std::string, Arity> project_members() {
    formats::OpenOptions reading;
    detail::DiffOptions rules;
    analysis::SceneSettings scene;
    std::map<std::string, Arity> members;
    for (const Option& option : joined({log_options(reading), rule_options(rules), scene_options(scene)}))
        members[member_name(option)] = option.arity;
    return members;
}

std::vector<std::string> values_of_member(const std::string& name, const nlohmann::json& value) {
    const std::map<std::string, Arity> members = project_members();
    const auto member = members.find(name);
    if (member == members.end()) {
        std::vector<std::string> names;
        for (const auto& each : members) names.push_back(each.first);
        throw Error(Code::invalid_argument, fmt::format("there is no option {} that a project can keep; those are {}",
                                                        detail::quoted_text(name), fmt::join(names, ", ")));
    }
    const Arity arity = member->second;
    if (arity == Arity::none && value.is_boolean()) return std::vector<std::string>(value.get<bool>() ? 1 : 0);
    if (arity != Arity::none && value.is_string()) return {value.get<std::string>()};
    if (arity == Arity::repeated && value.is_array() && std::ranges::all_of(value, &nlohmann::json::is_string))
        return value.get<std::vector<std::string>>();
    throw Error(Code::invalid_argument, fmt::format("\"{}\" must be {}", name,
                                                    arity == Arity::none  ? "true or false"
                                                    : arity == Arity::one ? "a string"
                                                                          : "a list of strings"));
}

}  // namespace

fs::path find_project() {
    std::error_code ignored;
    for (fs::path folder = fs::current_path(ignored); folder.has_relative_path(); folder = folder.parent_path()) {
        if (fs::is_regular_file(folder / project_file_name, ignored)) return folder / project_file_name;
        if (fs::exists(folder / ".git", ignored)) break;
    }
    return {};
}

Project read_project(const fs::path& file) {
    const std::string text = formats::read_all_lines(file);
    try {
        const nlohmann::json json = formats::json::parse_whole(text);
        if (!json.is_object()) throw Error(Code::invalid_argument, "a project file must be a JSON object");
        Project project;
        for (const auto& member : json.items()) project[member.key()] = values_of_member(member.key(), member.value());
        formats::OpenOptions reading;
        detail::DiffOptions rules;
        apply_project(project, reading, rules);
        scene_in(project);
        return project;
    } catch (const formats::json::SyntaxError& error) {
        const bool has_backslash = std::string_view(error.what()).find("escape") != std::string_view::npos;
        throw formats::at_line(
            file, error.line(),
            {error.code(),
             error.what() + std::string(has_backslash ? " In JSON, a pattern's backslash is written twice." : "")});
    } catch (const Error& error) {
        throw Error(error.code(), formats::path_text(file) + ": " + error.what());
    }
}

void write_project(const fs::path& file, const Project& project) {
    std::error_code ignored;
    // Only a project file may be replaced.
    if (fs::exists(file, ignored)) read_project(file);
    nlohmann::json json = nlohmann::json::object();
    for (const auto& [name, arity] : project_members()) {
        const auto values = project.find(name);
        if (values == project.end() || values->second.empty()) continue;
        json[name] = arity == Arity::none  ? nlohmann::json(true)
                     : arity == Arity::one ? nlohmann::json(values->second.back())
                                           : nlohmann::json(values->second);
    }
    try {
        const std::string text = json.dump(2);
        formats::write_whole(file, [&](std::ostream& out) { out << text << '\n'; });
    } catch (const nlohmann::json::type_error&) {
        throw Error(Code::invalid_argument,
                    formats::path_text(file) + ": an option that is not in UTF-8 cannot be kept");
    }
}

void keep_in_project(const fs::path& file, Project changes, bool of_the_scene) {
    std::error_code ignored;
    Project others = fs::exists(file, ignored) ? read_project(file) : Project();
    std::erase_if(others, [&](const auto& member) { return member.first.starts_with("scene-") == of_the_scene; });
    changes.merge(others);
    write_project(file, changes);
}

Project project_of(const analysis::SceneSettings& scene) {
    Project project{{"scene-position", {scene.position}}, {"scene-angle", {scene.angle}}, {"scene-size", {scene.size}},
                    {"scene-shape", {scene.shape}},       {"scene-right", {scene.right}}, {"scene-up", {scene.up}}};
    std::erase_if(project, [](const auto& member) { return member.second[0].empty(); });
    return project;
}

analysis::SceneSettings scene_in(const Project& project) {
    analysis::SceneSettings scene;
    apply_project(project, scene_options(scene));
    (void)analysis::SceneReader(scene);
    return scene;
}

Project project_of(const formats::OpenOptions& reading, const detail::DiffOptions& rules) {
    Project project{{"strip-regex", reading.strip_regexes},
                    {"ignore", rules.ignore},
                    {"key", rules.keys},
                    {"unordered", rules.unordered}};
    const formats::OpenOptions usual;
    if (reading.frame_regex != usual.frame_regex) project["frame-regex"] = {reading.frame_regex};
    if (reading.line_prefix != usual.line_prefix) project["line-prefix"] = {reading.line_prefix};
    if (reading.frame_path != usual.frame_path) project["frame-path"] = {reading.frame_path};
    if (reading.state_path != usual.state_path) project["state-path"] = {reading.state_path};
    if (reading.no_rollbacks) project["no-rollbacks"] = {""};
    std::erase_if(project, [](const auto& member) { return member.second.empty(); });
    return project;
}

void apply_project(const Project& project, const Options& options) {
    for (const Option& option : options) {
        const auto values = option.is_kept ? project.find(member_name(option)) : project.end();
        if (values != project.end()) std::ranges::for_each(values->second, option.store);
    }
}

void apply_project(const Project& project, formats::OpenOptions& reading, detail::DiffOptions& rules) {
    apply_project(project, joined({log_options(reading), rule_options(rules)}));
}

Options ProjectChoice::declare(Options options) {
    if (std::ranges::none_of(options, &Option::is_kept)) return options;
    for (Option& option : options) {
        if (option.is_kept)
            option.store = [this, name = member_name(option)](const std::string& text) {
                given_[name].push_back(text);
            };
    }
    options.push_back(
        text_option("--project", named_, "FILE", "Take options from this file, not from the nearest forkpoint.json"));
    options.push_back(flag_option("--no-project", is_refused_, "Take options from no file"));
    return options;
}

Project ProjectChoice::settle(const Options& options, bool may_be_new) {
    if (std::ranges::none_of(options, &Option::is_kept)) return {};
    if (is_refused_ && !named_.empty()) throw Error(Code::invalid_argument, "give --project or --no-project, not both");
    file_ = !named_.empty() ? formats::path_from_text(named_) : is_refused_ ? fs::path() : find_project();
    std::error_code ignored;
    Project project = file_.empty() || (may_be_new && !fs::exists(file_, ignored)) ? Project() : read_project(file_);
    const std::map<std::string, Arity> members = project_members();
    for (const auto& [name, values] : given_) {
        std::vector<std::string>& all = project[name];
        if (members.at(name) != Arity::repeated) all.clear();
        const std::vector<std::string> kept = all;
        std::ranges::copy_if(values, std::back_inserter(all),
                             [&](const std::string& value) { return std::ranges::count(kept, value) == 0; });
    }
    scene_in(project);
    apply_project(project, options);
    return project;
}

}  // namespace forkpoint::cli
