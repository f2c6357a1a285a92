#include "inspector/gui/data/frame_states.hpp"

#include <algorithm>

namespace forkpoint::gui {
namespace {

/// Whether values that the diff calls equal always have the same encoding.
bool has_one_encoding(const detail::Schema& schema) {
    for (detail::TypeId id = 0; id < schema.type_count(); ++id) {
        const detail::Type& type = schema.type(id);
        if (type.unordered || type.kind == detail::Kind::map || type.kind == detail::Kind::json) return false;
    }
    return true;
}

bool encoded_alike(const detail::Value& a, const detail::Value& b) {
    return a.shape() == b.shape() && a.wrapping() == b.wrapping() &&
           std::equal(a.bytes().begin(), a.bytes().end(), b.bytes().begin(), b.bytes().end());
}

}  // namespace

std::string HeldState::place_of(const detail::Value& block) const {
    if (!root.is_lines() || !block.is_block()) return {};
    const auto index = static_cast<std::size_t>(std::count(root.lines().data(), block.lines().data(), '\n'));
    return index < places.numbers.size() ? "line " + std::to_string(places.numbers[index]) : "";
}

HeldStatePtr hold_state(Frame frame, const detail::SchemaPtr& schema, std::optional<Bytes> bytes, ByteView unmapped) {
    if (!schema || !bytes) return nullptr;
    auto state = std::make_shared<HeldState>(HeldState{frame, schema, std::move(*bytes)});
    const auto root = detail::Value::open(*schema, state->bytes);
    if (!root) throw formats::Error(Code::damaged, "state " + std::to_string(frame) + ": " + root.status().message());
    state->root = *root;
    if (root->is_lines()) state->places = formats::text::Places::read(unmapped);
    return state;
}

FrameStates::FrameStates(std::vector<Side> sides, detail::DiffOptions rules)
    : sides_(std::move(sides)), rules_(std::move(rules)) {
    for (std::size_t i = 0; i < sides_.size(); ++i) {
        if (sides_[i].compared && sides_[i].state) compared_.push_back(i);
    }
    if (compared_.size() < 2) return;
    // Long after a desync nearly every field differs. Listing them all would slow each step, so beyond this
    // many, differs() asks about the rows that it is given.
    rules_.limit = 200;
    diff_ = detail::diff_states(compared_of(roots()), rules_);
    rules_.limit = 1;
    const detail::Schema& schema = *sides_[compared_[0]].state->schema;
    bytes_decide_ = rules_.ignore.empty() && rules_.unordered.empty() && has_one_encoding(schema) &&
                    std::all_of(compared_.begin(), compared_.end(),
                                [&](std::size_t side) { return sides_[side].state->schema->id() == schema.id(); });
    for (const FieldDiff& field : diff_.fields) {
        differing_paths_.insert(field.path);
        for (std::string& parent : parents_of(field.path)) differing_paths_.insert(std::move(parent));
    }
}

std::vector<detail::Value> FrameStates::roots() const {
    std::vector<detail::Value> values;
    values.reserve(sides_.size());
    for (const Side& side : sides_) values.push_back(side.state ? side.state->root : detail::Value());
    return values;
}

detail::StateDiff FrameStates::whole_diff(std::size_t limit) const {
    detail::DiffOptions rules = rules_;
    rules.limit = limit;
    return detail::diff_states(compared_of(roots()), rules);
}

bool FrameStates::differs(const std::string& path, std::span<const detail::Value> values) const {
    // Lines that only some sides have may share a path.
    if (bytes_decide_ && std::ranges::any_of(values, &detail::Value::is_lines)) return bytes_differ(values);
    if (!diff_.truncated) return differing_paths_.contains(path);
    if (!bytes_decide_) return !detail::diff_below(compared_of(values), path, rules_).fields.empty();
    return bytes_differ(values);
}

bool FrameStates::bytes_differ(std::span<const detail::Value> values) const {
    return std::any_of(compared_.begin() + 1, compared_.end(),
                       [&](std::size_t side) { return !encoded_alike(values[compared_[0]], values[side]); });
}

const FieldDiff* FrameStates::difference_at(const std::string& path) const {
    const auto found =
        std::find_if(diff_.fields.begin(), diff_.fields.end(), [&](const FieldDiff& f) { return f.path == path; });
    return found == diff_.fields.end() ? nullptr : &*found;
}

std::optional<std::string> FrameStates::value_in(const FieldDiff& difference, std::size_t side) const {
    const auto found = std::find(compared_.begin(), compared_.end(), side);
    if (found == compared_.end()) return std::nullopt;
    return difference.values.at(found - compared_.begin());
}

std::vector<detail::Value> FrameStates::compared_of(std::span<const detail::Value> values) const {
    std::vector<detail::Value> picked;
    picked.reserve(compared_.size());
    for (const std::size_t side : compared_) picked.push_back(values[side]);
    return picked;
}

std::vector<std::string> parents_of(const std::string& path) {
    // A cut inside a quoted name gives a string that is no path, and so matches nothing.
    std::vector<std::string> parents;
    for (auto at = path.find_first_of(".[", 1); at != std::string::npos; at = path.find_first_of(".[", at + 1)) {
        parents.push_back(path.substr(0, at));
    }
    return parents;
}

bool is_within(std::string_view path, std::string_view parent) {
    if (!path.starts_with(parent)) return false;
    return path.size() == parent.size() || path[parent.size()] == '.' || path[parent.size()] == '[';
}

bool is_container(const detail::Value& value) {
    const detail::Shape shape = value.shape();
    return shape == detail::Shape::list || shape == detail::Shape::object;
}

}  // namespace forkpoint::gui
