#include "inspector/views/scene_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numbers>

#include "core/state/diff.hpp"
#include "formats/base/error.hpp"

namespace forkpoint::analysis {
namespace {

using Vector3 = std::array<double, 3>;

std::vector<std::string> trimmed_parts(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        std::string& part = parts.emplace_back(text.substr(start, end - start));
        part.erase(part.find_last_not_of(' ') + 1).erase(0, part.find_first_not_of(' '));
        start = end + 1;
    }
    return parts;
}

std::optional<double> parse_factor(const std::string& text) {
    if (text == "deg" || text == "-deg") return (text == "deg" ? 1 : -1) * std::numbers::pi / 180;
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool is_number = error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
    return is_number ? std::optional(number) : std::nullopt;
}

detail::Value member_at(const detail::Value& value, const std::string& path) {
    return path.find_first_of(".[") == std::string::npos ? value.member(path) : detail::find_path(value, path);
}

/// Turns away NaN too.
bool is_drawable(const Vector3& vector) {
    return std::ranges::all_of(vector, [](double part) { return std::abs(part) < 1e15; });
}

/// A list of two to four numbers, or an object with an x and a y or a z.
std::optional<Vector3> vector_in(const detail::Value& value) {
    std::array<std::optional<double>, 3> parts;
    if (value.shape() == detail::Shape::object) {
        parts[0] = value.member("x").number();
        if (parts[0]) parts = {parts[0], value.member("y").number(), value.member("z").number()};
    } else if (value.shape() == detail::Shape::list && value.size() >= 2 && value.size() <= 4) {
        const std::vector<detail::Member> elements = value.members();
        for (std::size_t i = 0; i < 3 && i < elements.size(); ++i) parts[i] = elements[i].value.number();
    }
    if (!parts[0] || !(parts[1] || parts[2])) return std::nullopt;
    return Vector3{*parts[0], parts[1].value_or(0), parts[2].value_or(0)};
}

std::optional<Vector3> usual_position(const detail::Value& value) {
    if (const auto own = vector_in(value)) return own;
    for (const char* name : {"pos", "position", "at", "location", "translation"}) {
        const detail::Value member = value.member(name);
        const auto found = member.shape() == detail::Shape::object ? usual_position(member) : vector_in(member);
        if (found) return found;
    }
    return std::nullopt;
}

/// Where a quaternion turns the unit vector of an axis.
std::optional<Vector3> turned_axis(const detail::Value& rotation, std::size_t axis) {
    const bool is_list = rotation.shape() == detail::Shape::list && rotation.size() == 4;
    const std::optional<double> w = (is_list ? rotation.members()[3].value : rotation.member("w")).number();
    const std::optional<Vector3> q = w ? vector_in(rotation) : std::nullopt;
    if (!q) return std::nullopt;
    const std::size_t next = (axis + 1) % 3;
    const std::size_t last = (axis + 2) % 3;
    Vector3 turned{};
    turned[axis] = 1 - 2 * ((*q)[next] * (*q)[next] + (*q)[last] * (*q)[last]);
    turned[next] = 2 * ((*q)[axis] * (*q)[next] + *w * (*q)[last]);
    turned[last] = 2 * ((*q)[axis] * (*q)[last] - *w * (*q)[next]);
    return turned;
}

}  // namespace

SceneReader::SceneReader(const SceneSettings& settings)
    : right_(parse_axis(settings.right.empty() ? "x" : settings.right, "--scene-right")),
      down_(parse_axis(settings.up.empty() ? "-y" : settings.up, "--scene-up")),
      position_(parse_choice(settings.position, "--scene-position", 3)),
      angle_(parse_choice(settings.angle, "--scene-angle", 1)),
      size_(parse_choice(settings.size, "--scene-size", 3)),
      shape_(settings.shape) {
    down_.sign = -down_.sign;
    if (right_.index == down_.index) {
        throw formats::Error(Code::invalid_argument, "--scene-right and --scene-up must be two different axes");
    }
}

SceneReader::Axis SceneReader::parse_axis(const std::string& text, const char* option) {
    const bool is_reversed = text.starts_with('-');
    if (text.size() != (is_reversed ? 2 : 1) || text.back() < 'x' || text.back() > 'z') {
        throw formats::Error(Code::invalid_argument, fmt::format("{} takes x, y, z, -x, -y or -z", option));
    }
    return {static_cast<std::size_t>(text.back() - 'x'), is_reversed ? -1.0 : 1.0};
}

SceneReader::Choice SceneReader::parse_choice(const std::string& text, const char* option, std::size_t most_terms) {
    Choice choice;
    for (const std::string& alternative : text.empty() ? std::vector<std::string>() : trimmed_parts(text, '|')) {
        std::vector<Term>& terms = choice.emplace_back();
        for (const std::string& term : trimmed_parts(alternative, ',')) {
            const std::vector<std::string> parts = trimmed_parts(term, '*');
            const std::optional<double> factor = parse_factor(parts.back());
            if (parts[0].empty() || parts.size() > 2 || (parts.size() == 2 && !factor) || terms.size() == most_terms) {
                throw formats::Error(Code::invalid_argument,
                                     fmt::format("{} takes {}, such as NAME or NAME*0.5, and not {}", option,
                                                 most_terms == 1 ? "a member" : "up to three members between commas",
                                                 detail::quoted_text(alternative)));
            }
            terms.push_back({factor && parts.size() == 1 ? "" : parts[0], factor.value_or(1)});
        }
    }
    return choice;
}

std::optional<SceneReader::Vector> SceneReader::read(const Choice& choice, const detail::Value& value,
                                                     bool may_be_number) {
    for (const std::vector<Term>& terms : choice) {
        Vector vector{};
        std::size_t found = 0;
        for (const Term& term : terms) {
            const detail::Value member = term.member.empty() ? detail::Value() : member_at(value, term.member);
            if (const auto whole = terms.size() == 1 ? vector_in(member) : std::nullopt) {
                return Vector{(*whole)[0] * term.factor, (*whole)[1] * term.factor, (*whole)[2] * term.factor};
            }
            const std::optional<double> number = term.member.empty() ? 1 : member.number();
            if (!number) break;
            vector[found++] = *number * term.factor;
        }
        if (found == terms.size() && found > 1) return vector;
        if (found == terms.size() && may_be_number) return Vector{vector[0], vector[0], vector[0]};
    }
    return std::nullopt;
}

std::optional<double> SceneReader::angle_of(const detail::Value& value) const {
    const std::size_t first = std::min(right_.index, down_.index);
    const std::size_t second = std::max(right_.index, down_.index);
    for (const std::vector<Term>& terms : angle_) {
        const detail::Value member = member_at(value, terms[0].member);
        std::optional<Vector> facing = turned_axis(member, first);
        if (const auto number = member.number()) {
            facing.emplace()[first] = std::cos(*number * terms[0].factor);
            (*facing)[second] = std::sin(*number * terms[0].factor);
        } else if (const auto c = member.member("c").number(), s = member.member("s").number(); c && s) {
            facing.emplace()[first] = *c;
            (*facing)[second] = *s;
        }
        if (!facing) facing = vector_in(member);
        if (facing && is_drawable(*facing)) {
            return std::atan2(down_.sign * (*facing)[down_.index], right_.sign * (*facing)[right_.index]);
        }
    }
    return std::nullopt;
}

bool SceneReader::is_round(const detail::Value& value) const {
    if (shape_.empty() || shape_ == "box" || shape_ == "circle") return shape_ == "circle";
    const std::size_t equals = shape_.find('=');
    const detail::Value member = member_at(value, shape_.substr(0, equals));
    std::string text = member ? member.text() : "";
    if (equals != std::string::npos) {
        const std::string wanted = shape_.substr(equals + 1);
        return text == wanted || text == detail::quoted_text(wanted) ||
               (member.number() && member.number() == parse_factor(wanted));
    }
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return std::ranges::any_of(std::array{"circle", "sphere", "ball", "disc"},
                               [&](const char* word) { return text.find(word) != std::string::npos; });
}

std::optional<Pose> SceneReader::pose_of(const detail::Value& value) const {
    if (value.shape() != detail::Shape::object) return std::nullopt;
    const std::optional<Vector> at = position_.empty() ? usual_position(value) : read(position_, value, false);
    if (!at || !is_drawable(*at)) return std::nullopt;
    Pose pose{right_.sign * (*at)[right_.index], down_.sign * (*at)[down_.index], angle_of(value)};
    if (const std::optional<Vector> size = read(size_, value, true); size && is_drawable(*size)) {
        // An angle is that of the earlier axis, and two numbers are the plane's whichever that is.
        const bool is_flat = (*size)[2] == 0;
        pose.width = std::abs((*size)[is_flat ? 0 : std::min(right_.index, down_.index)]);
        pose.height = std::abs((*size)[is_flat ? 1 : std::max(right_.index, down_.index)]);
        if (!pose.angle && right_.index > down_.index) std::swap(pose.width, pose.height);
        pose.round = is_round(value);
    }
    return pose;
}

std::string SceneReader::describe(const Pose& pose) const {
    return fmt::format("{} {:.9g}, {} {:.9g}", "xyz"[right_.index], pose.x * right_.sign + 0.0, "xyz"[down_.index],
                       pose.y * down_.sign + 0.0);
}

}  // namespace forkpoint::analysis
