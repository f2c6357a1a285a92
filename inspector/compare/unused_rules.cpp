// A mistyped rule leaves out nothing, and the user then puzzles over a difference that should be gone.

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "core/state/path.hpp"
#include "inspector/compare/steps.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr Frame sampled_states = 8;
/// Past this many fields the search gives up, and says nothing.
constexpr std::size_t most_fields_searched = std::size_t{1} << 20;

/// Strikes out the rules that match something.
class RuleSearch {
public:
    explicit RuleSearch(const detail::DiffOptions& rules) : unused(rules), keys_{.keys = rules.keys} {}

    bool done() const {
        return searched_ > most_fields_searched ||
               (unused.ignore.empty() && unused.unordered.empty() && unused.keys.empty());
    }

    void visit(const detail::Value& value, const std::string& path, bool in_list) {
        const std::string_view shown = detail::shown_path(path);
        const auto matches = [&](const std::string& rule) { return detail::matches_exactly({&rule, 1}, shown); };
        std::erase_if(unused.ignore, [&](const std::string& rule) {
            return matches(rule) ||
                   (value.shape() == detail::Shape::bytes && rule.starts_with(std::string(shown) + '['));
        });
        if (value.shape() == detail::Shape::list || value.is_lines()) std::erase_if(unused.unordered, matches);
        if (in_list)
            std::erase_if(unused.keys, [&](const std::string& key) { return static_cast<bool>(value.member(key)); });
        if (value.shape() != detail::Shape::list && value.shape() != detail::Shape::object) return;
        searched_ += value.size();
        if (done()) return;
        for (const detail::AlignedChild& child : detail::align_children({&value, 1}, path, keys_)) {
            if (!done()) visit(child.sides[0], child.path, value.shape() == detail::Shape::list);
        }
    }

    bool gave_up() const { return searched_ > most_fields_searched; }

    detail::DiffOptions unused;

private:
    detail::DiffOptions keys_;
    std::size_t searched_ = 0;
};

/// Lists come and go during a match, so the states are taken from all over it, and from where the tracks differ.
std::set<Frame> frames_to_search(const Comparison& comparison, const Track& track) {
    std::set<Frame> frames;
    const std::vector<FrameRange> stored = track.state_ranges();
    for (Frame i = 0; i <= sampled_states && !stored.empty(); ++i) {
        const FrameRange range = stored[(std::ssize(stored) - 1) * i / sampled_states];
        frames.insert(range.first + (range.last - range.first) / sampled_states * i);
    }
    if (!stored.empty()) frames.insert(stored.back().last);
    if (comparison.fields_frame) frames.insert(*comparison.fields_frame);
    return frames;
}

}  // namespace

void warn_about_rules(Comparison& comparison, const Tracks& tracks) {
    RuleSearch search(comparison.rules);
    std::int64_t states = 0;
    for (std::size_t track = 0; track < tracks.size() && !search.done(); ++track) {
        for (const Frame frame : frames_to_search(comparison, tracks[track])) {
            if (search.done()) break;
            FinalStates holder(tracks, frame);
            const detail::Value state = holder.state(track);
            if (!state) continue;
            ++states;
            search.visit(state, {}, false);
        }
    }
    if (states == 0 || search.gave_up()) return;
    const auto warn = [&](std::string_view option, const std::vector<std::string>& rules, std::string_view what) {
        for (const std::string& rule : rules) {
            comparison.warnings.push_back(fmt::format("{} {} matches no {} in the {} looked at. Check its spelling.",
                                                      option, detail::quoted_text(rule), what,
                                                      counted(states, "state")));
        }
    };
    warn("--ignore", search.unused.ignore, "field");
    warn("--unordered", search.unused.unordered, "list");
    warn("--key", search.unused.keys, "member of a list's elements");
}

}  // namespace forkpoint::analysis
