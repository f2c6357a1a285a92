#include "tests/samples/blame/judge.hpp"

#include <fmt/format.h>

#include <fstream>
#include <regex>

namespace forkpoint::test::blame {
namespace {

using nlohmann::json;

bool holds_pattern(const std::string& text, const std::string& pattern) {
    return std::regex_search(text, std::regex(pattern));
}

std::string text_at(const json& object, const char* key) {
    return object.contains(key) && object[key].is_string() ? object[key].get<std::string>() : "";
}

std::string place_of(const json& location) {
    if (location.is_null()) return "no line";
    const std::string file = text_at(location, "file");
    if (file.empty()) return text_at(location, "module");
    return fmt::format("{}:{}", std::filesystem::path(file).filename().string(), location.at("line").dump());
}

/// Empty unless the location is in this game's source.
std::string source_at(const Bug& bug, const json& location) {
    const std::string file = text_at(location, "file");
    const std::size_t root = file.rfind("samples/blame/" + bug.game + "/");
    if (root == std::string::npos) return {};
    std::ifstream source(source_dir() / file.substr(root));
    std::string text;
    for (int left = location.at("line"); left > 0 && std::getline(source, text);) --left;
    return text;
}

/// Whether the code has any of the names in a path such as `units[3].goal`.
bool names_part_of(const std::string& code, const std::string& path) {
    const std::regex name(R"([A-Za-z_]\w*)");
    const std::string members = std::regex_replace(path, std::regex(R"(\[[^\]]*\])"), "");
    return std::any_of(std::sregex_iterator(members.begin(), members.end(), name), std::sregex_iterator(),
                       [&](const std::smatch& part) { return holds_pattern(code, "\\b" + part.str() + "\\b"); });
}

bool judge_word(const char* what, const std::string& said, const std::string& right, Score& score) {
    if (said != right) score.complaints.push_back(fmt::format("the {} is '{}', not '{}'", what, said, right));
    return said == right;
}

void judge_proven(const Bug& bug, const json& variable, Score& score) {
    const std::string name = variable.at("name");
    if (const json& read = variable.at("read_at"); judge_line(bug, read, json::array()) == Line::wrong) {
        score.complaints.push_back(fmt::format("{} is not read at {}", name, place_of(read)));
    }
    const std::string declaration = variable.at("declared").is_null() ? "" : source_at(bug, variable["declared"]);
    if (!declaration.empty() && !names_part_of(declaration, name)) {
        score.complaints.push_back(fmt::format("{} is not declared at {}", name, place_of(variable["declared"])));
    }
}

void judge_variables(const Bug& bug, const json& verdict, Score& score) {
    bool is_named = bug.naming == Naming::optional;
    bool is_wrong = false;
    std::string names;
    for (const json& variable : verdict.value("variables", json::array())) {
        const std::string name = variable.at("name");
        const bool fits = !bug.variable.empty() && holds_pattern(name, bug.variable);
        const bool proven = variable.at("proven");
        names += " " + name;
        is_named = is_named || (fits && (proven || bug.naming == Naming::candidate));
        if (!proven) continue;
        if (fits && bug.naming != Naming::candidate) {
            judge_proven(bug, variable, score);
        } else {
            is_wrong = true;
            score.complaints.push_back(name + " is wrongly proven");
        }
    }
    if (!is_named) {
        score.complaints.push_back(fmt::format("no variable /{}/ is {}; there are:{}", bug.variable,
                                               bug.naming == Naming::proven ? "proven" : "listed", names));
    }
    score.variable = is_named && !is_wrong;
}

void judge_suspects(const Match& match, const json& report, Score& score) {
    std::set<std::string> guilty;
    if (match.bug().guilty == Guilty::peer_b) guilty = {"B"};
    if (match.bug().guilty == Guilty::whoever_left_the_straight_run) {
        guilty = match.off_the_straight_run(report.at("first_diverging_frame"));
    }
    for (const json& suspect : report.at("verdict").at("suspects")) {
        if (!guilty.contains(suspect)) score.complaints.push_back(suspect.dump() + " is wrongly a suspect");
    }
}

void judge_wording(const Bug& bug, const json& report, Score& score) {
    const json& verdict = report.at("verdict");
    std::string words = text_at(report, "headline") + text_at(verdict, "usual_fix") + text_at(verdict, "next_step");
    for (const json& finding : verdict.at("findings")) words += text_at(finding, "text");
    if (bug.name == "argument-order" && holds_pattern(words, "[Ff]loat|fast-math|fused|fixed point")) {
        score.complaints.emplace_back("the verdict talks of floats");
    }
    if (bug.mechanism == "float-mode" && !(holds_pattern(words, "nearest") && holds_pattern(words, "zero"))) {
        score.complaints.emplace_back("the verdict does not give both modes");
    }
}

}  // namespace

Line judge_line(const Bug& bug, const json& location, const json& fields) {
    if (location.is_null()) return Line::none;
    const std::string code = source_at(bug, location);
    if (holds_pattern(code, "@" + bug.name + "( |$)")) return Line::right;
    if (holds_pattern(code, "~" + bug.name + "( |$)")) return Line::near;
    const auto is_written = [&](const json& field) { return names_part_of(code, field.at("path")); };
    return text_at(location, "how") == "write" && std::any_of(fields.begin(), fields.end(), is_written) ? Line::near
                                                                                                        : Line::wrong;
}

Score judge(const Match& match, const Output& diagnosis) {
    Score score;
    if (diagnosis.exit_code != 1) {
        score.complaints.push_back(fmt::format("exit code {}: {}", diagnosis.exit_code, diagnosis.err));
        return score;
    }
    const Bug& bug = match.bug();
    const json report = json::parse(diagnosis.out);
    const json& verdict = report.at("verdict");
    score.cause = judge_word("cause", text_at(verdict, "cause"), bug.cause, score);
    score.mechanism = judge_word("mechanism", text_at(verdict, "mechanism"), bug.mechanism, score);
    score.line = judge_line(bug, verdict.at("location"), report.at("fields"));
    score.signature = text_at(verdict, "signature");
    score.place = place_of(verdict.at("location"));
    if (score.line == Line::wrong) {
        score.complaints.push_back(fmt::format("{} ({}) is wrong", score.place, text_at(verdict["location"], "how")));
    }
    judge_variables(bug, verdict, score);
    judge_suspects(match, report, score);
    judge_wording(bug, report, score);
    return score;
}

}  // namespace forkpoint::test::blame
