#include "core/state/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <forkpoint/detail/hash.hpp>
#include <limits>
#include <set>

#include "core/state/line_diff.hpp"
#include "core/state/matcher.hpp"
#include "core/state/path.hpp"
#include "core/state/scalar.hpp"

namespace forkpoint::detail {
namespace {

/// How many children of each side are held at once, over all levels, and how many a level gets at least.
constexpr std::size_t held_children = std::size_t{1} << 18;
constexpr std::size_t smallest_window = 1024;
/// Differing bytes are reported in runs of at most this length. Shorter values are reported whole.
constexpr std::size_t byte_run = 16;
/// Long texts are shown from this far before their first difference, for twice as long.
constexpr std::size_t text_context = 40;
/// Beyond this, a count of ULPs tells a reader nothing that the plain distance does not.
constexpr std::uint64_t few_ulps = 999;

using Sides = std::span<const Value>;

/// The sides that have a value, and the column of each.
struct PresentSides {
    std::vector<Value> values;
    std::vector<std::size_t> columns;

    explicit PresentSides(Sides sides) {
        values.reserve(sides.size());
        columns.reserve(sides.size());
        for (std::size_t column = 0; column < sides.size(); ++column) {
            if (!sides[column]) continue;
            values.push_back(sides[column]);
            columns.push_back(column);
        }
    }

    bool all(Shape shape) const {
        return std::all_of(values.begin(), values.end(), [&](const Value& value) { return value.shape() == shape; });
    }
};

bool is_empty_optional(const Value& value) {
    return value && value.type().kind == Kind::optional && value.wrapping() == 0;
}

bool hold_different_alternatives(Sides sides) {
    const auto alternative = [](const Value& variant) { return variant.members().front().name; };
    return std::all_of(sides.begin(), sides.end(), [](const Value& v) { return v.type().kind == Kind::variant; }) &&
           std::any_of(sides.begin(), sides.end(),
                       [&](const Value& v) { return alternative(v) != alternative(sides[0]); });
}

std::size_t common_prefix(Sides sides) {
    const ByteView first = sides[0].content();
    std::size_t length = first.size();
    for (const Value& side : sides.subspan(1)) {
        const ByteView other = side.content();
        const auto end = std::mismatch(first.begin(), first.end(), other.begin(), other.end()).first;
        length = std::min(length, static_cast<std::size_t>(end - first.begin()));
    }
    return length;
}

class Differ {
public:
    Differ(const DiffOptions& options, std::string path) : options_(options), path_(std::move(path)) {}

    StateDiff run(Sides sides) {
        if (path_.empty() || !matches_any(options_.ignore, path_)) visit(sides, false);
        return std::move(result_);
    }

private:
    bool ignored() const { return !path_.empty() && matches_exactly(options_.ignore, path_); }

    static FieldDiff finding(std::string path, Change change, Sides sides) {
        FieldDiff diff{std::move(path), change};
        for (const Value& side : sides) diff.values.push_back(side ? std::optional(side.text()) : std::nullopt);
        return diff;
    }

    /// Null once the limit is reached.
    FieldDiff* report(Change change, Sides sides) {
        if (path_.empty() && matches_exactly(options_.ignore, root_name)) return nullptr;
        result_.truncated = result_.fields.size() >= options_.limit;
        if (result_.truncated) return nullptr;
        return &result_.fields.emplace_back(finding(std::string(shown_path(path_)), change, sides));
    }

    void note_schema_only(Sides sides) {
        std::string general = general_path(path_);
        if (result_.schema_only.size() < held_children && schema_only_.insert(general).second) {
            result_.schema_only.push_back(finding(std::move(general), Change::presence, sides));
        }
    }

    /// With `absence_known`, sides that are absent have been accounted for further up.
    void visit(Sides sides, bool absence_known) {
        const PresentSides present(sides);
        if (present.values.empty()) return;
        if (!absence_known && present.values.size() < sides.size()) report(Change::presence, sides);
        const Value& first = present.values[0];
        if (std::all_of(present.values.begin() + 1, present.values.end(),
                        [&](const Value& value) { return layouts_.same_encoding(first, value); })) {
            return;
        }
        if (std::ranges::all_of(present.values, &Value::is_lines)) {
            diff_lines(sides, path_, options_, result_);
        } else if (present.all(Shape::list) ||
                   (present.all(Shape::object) && !hold_different_alternatives(present.values))) {
            visit_children(sides, present);
        } else if (present.all(Shape::bytes)) {
            visit_bytes(sides, present);
        } else if (std::any_of(sides.begin(), sides.end(), is_empty_optional) && !present.all(Shape::null)) {
            std::vector<Value> filled;
            for (const Value& side : sides) filled.push_back(side.shape() == Shape::null ? Value() : side);
            visit(filled, false);
        } else if (std::any_of(sides.begin(), sides.end(), is_container)) {
            report(Change::type, sides);
        } else {
            visit_scalars(sides, present);
        }
    }

    void visit_scalars(Sides sides, const PresentSides& present) {
        std::optional<ScalarDifference> worst;
        for (std::size_t a = 0; a < present.values.size(); ++a) {
            for (std::size_t b = a + 1; b < present.values.size(); ++b) {
                const auto found = compare_scalars(present.values[a], present.values[b]);
                if (!found) continue;
                if (!worst) worst = found;
                if (found->change == Change::type) worst->change = Change::type;
                worst->ulps = worst->ulps && found->ulps ? std::max(worst->ulps, found->ulps) : std::nullopt;
                worst->difference = worst->difference && found->difference
                                        ? std::max(worst->difference, found->difference)
                                        : std::nullopt;
                worst->rounding = worst->rounding && found->rounding;
            }
        }
        FieldDiff* diff = worst ? report(worst->change, sides) : nullptr;
        if (!diff) return;
        diff->ulps = worst->ulps;
        diff->rounding = worst->rounding;
        diff->difference = worst->difference;
        if (present.all(Shape::text)) show_texts_where_they_differ(*diff, present);
    }

    static void show_texts_where_they_differ(FieldDiff& diff, const PresentSides& present) {
        const std::size_t equal = common_prefix(present.values);
        if (equal <= 2 * text_context) return;
        for (std::size_t i = 0; i < present.values.size(); ++i) {
            const std::string_view text = text_of(present.values[i].content());
            diff.values[present.columns[i]] = fmt::format(
                "...{} (from byte {} of {})", quoted_text(text.substr(equal - text_context, 2 * text_context)),
                equal - text_context, text.size());
        }
    }

    void visit_bytes(Sides sides, const PresentSides& present) {
        std::vector<ByteView> contents;
        for (const Value& value : present.values) contents.push_back(value.content());
        const auto [shortest, longest] = std::minmax_element(
            contents.begin(), contents.end(), [](ByteView a, ByteView b) { return a.size() < b.size(); });
        const bool uneven = shortest->size() != longest->size();
        const std::size_t start = common_prefix(present.values);
        const std::size_t parent_length = path_.size();
        if (uneven) {
            // After an insertion every later byte differs, so only the place where they part is of use.
            report(Change::value, sides);
            if (longest->size() <= byte_run || start == shortest->size()) return;
        }
        const auto differs = [&](std::size_t offset) {
            if (offset >= shortest->size() || std::all_of(contents.begin() + 1, contents.end(), [&](ByteView content) {
                    return content[offset] == contents[0][offset];
                })) {
                return false;
            }
            path_.resize(parent_length);
            append_label(path_, index_label(offset), Shape::bytes);
            return !matches_any(options_.ignore, path_);
        };
        for (std::size_t offset = start; offset < shortest->size() && !result_.truncated; ++offset) {
            std::size_t length = 0;
            while (length < byte_run && differs(offset + length)) ++length;
            if (length == 0) continue;
            differs(offset);  // Leaves the path at the start of the run.
            FieldDiff* diff = report(Change::value, sides);
            for (std::size_t i = 0; diff && i < contents.size(); ++i) {
                diff->values[present.columns[i]] = "0x" + hex_text(contents[i].subspan(offset, length));
            }
            if (uneven) break;
            offset += length - 1;
        }
        path_.resize(parent_length);
    }

    void visit_children(Sides sides, const PresentSides& present) {
        const std::size_t free = held_children - std::min(held_, held_children);
        ChildMatcher matcher(present.values, path_, options_, layouts_, std::max(free / 2, smallest_window));
        std::vector<Value> children(sides.size());
        bool reordered = false;
        while (!result_.truncated && matcher.next()) {
            if (const auto orders = reordered ? std::nullopt : matcher.reordering()) {
                reordered = true;
                FieldDiff* diff = report(Change::order, sides);
                for (std::size_t i = 0; diff && i < orders->size(); ++i)
                    diff->values[present.columns[i]] = (*orders)[i];
            }
            held_ += matcher.rows();
            for (std::size_t row = 0; row < matcher.rows() && !result_.truncated; ++row) {
                if (!row_agrees(matcher, row, present.values.size())) visit_row(matcher, row, present, children);
            }
            held_ -= matcher.rows();
        }
    }

    bool row_agrees(const ChildMatcher& matcher, std::size_t row, std::size_t sides) {
        const Child* first = matcher.child(row, 0);
        for (std::size_t side = 1; side < sides; ++side) {
            const Child* other = matcher.child(row, side);
            if (!first || !other || !layouts_.same_encoding(first->value, other->value)) return false;
        }
        return true;
    }

    void visit_row(const ChildMatcher& matcher, std::size_t row, const PresentSides& parents,
                   std::vector<Value>& children) {
        bool declared = false;
        bool ruled_out = false;
        bool missing = false;
        for (std::size_t side = 0; side < parents.values.size(); ++side) {
            const Child* child = matcher.child(row, side);
            children[parents.columns[side]] = child ? child->value : Value();
            if (child) {
                declared = declared || child->declared;
            } else {
                (has_declared_members(parents.values[side]) ? ruled_out : missing) = true;
            }
        }
        const std::size_t parent_length = path_.size();
        append_label(path_, matcher.label(row), parents.values[0].shape());
        if (!ignored()) {
            if (missing && !declared) {
                report(Change::presence, children);
            } else if (missing || ruled_out) {
                note_schema_only(children);
            }
            visit(children, true);
        }
        path_.resize(parent_length);
    }

    const DiffOptions& options_;
    std::string path_;
    Layouts layouts_;
    std::size_t held_ = 0;
    std::set<std::string> schema_only_;
    StateDiff result_;
};

}  // namespace

StateDiff diff_states(std::span<const Value> sides, const DiffOptions& options) {
    return diff_below(sides, {}, options);
}

StateDiff diff_below(std::span<const Value> sides, const std::string& path, const DiffOptions& options) {
    return Differ(options, path).run(sides);
}

std::string distance_text(const FieldDiff& diff) {
    if (!diff.difference) return {};
    const double difference = *diff.difference;
    const bool whole = difference < 1e15 && difference == std::trunc(difference);
    const std::string plain = whole                                    ? fmt::format("{:.0f}", difference)
                              : difference >= 100 && difference < 1e15 ? fmt::format("{:.1f}", difference)
                                                                       : fmt::format("{:.3g}", difference);
    if (!diff.ulps || *diff.ulps > few_ulps) return plain + " apart";
    return fmt::format("{} apart, {} ULP{}", plain, *diff.ulps, *diff.ulps == 1 ? "" : "s");
}

std::vector<AlignedChild> align_children(std::span<const Value> sides, const std::string& path,
                                         const DiffOptions& options) {
    const auto container = std::find_if(sides.begin(), sides.end(), is_container);
    if (container == sides.end()) return {};
    if (container->is_lines()) return align_blocks(sides, path, options);
    std::vector<Value> alike;
    for (const Value& side : sides) alike.push_back(side.shape() == container->shape() ? side : Value());
    const PresentSides present(alike);
    Layouts layouts;
    ChildMatcher matcher(present.values, path, options, layouts, std::numeric_limits<std::size_t>::max());
    std::vector<AlignedChild> aligned;
    for (std::size_t row = 0, rows = matcher.next() ? matcher.rows() : 0; row < rows; ++row) {
        AlignedChild entry{matcher.label(row), path, std::vector<Value>(sides.size())};
        append_label(entry.path, entry.label, container->shape());
        for (std::size_t side = 0; side < present.values.size(); ++side) {
            if (const Child* child = matcher.child(row, side)) entry.sides[present.columns[side]] = child->value;
        }
        aligned.push_back(std::move(entry));
    }
    return aligned;
}

}  // namespace forkpoint::detail
