// Aligns the records of a tick. Draws are paired by their bound and their neighbours, not by their value: after an
// extra draw every later value has moved up by one, and the extra draw has the value of the other side's next one.

#include <algorithm>
#include <limits>
#include <set>

#include "inspector/compare/states.hpp"

namespace forkpoint::analysis {
namespace {

using detail::RecordKind;
using detail::TickRecord;
using Records = std::vector<const TickRecord*>;

// Costs. However many of the smaller ones add up, they only break ties between the larger.
constexpr std::int64_t unpaired_cost = std::int64_t{1} << 36;
constexpr std::int64_t impossible_cost = 3 * unpaired_cost;
constexpr std::int64_t moved_line_cost = std::int64_t{1} << 18;
constexpr std::int64_t shifted_value_cost = 1;
/// How far the sides may drift apart beyond the difference in their lengths, and the most pairs that are weighed.
constexpr std::ptrdiff_t drift = 64;
constexpr std::ptrdiff_t max_cells = std::ptrdiff_t{1} << 24;

bool same_content(const TickRecord& a, const TickRecord& b, Kinship kinship) {
    if (a.kind != b.kind || a.name != b.name || a.player != b.player || a.bound != b.bound) return false;
    if (a.kind == RecordKind::checkpoint) {
        if (a.value == b.value) return true;
        return a.schema && b.schema ? equal_data(a.schema, a.data, b.schema, b.data) : !kinship.same_schema;
    }
    return a.value == b.value && equal_data(a.schema, a.data, b.schema, b.data);
}

/// Tells whether two sites are the same place in the source, allowing for each file's lines having moved as a whole.
class SiteMatcher {
public:
    SiteMatcher(const Records& a, const Records& b, bool same_build) {
        const Lines first = lines_of(a);
        const Lines second = lines_of(b);
        for (const auto& [file, lines] : first) {
            const auto other = second.find(file);
            if (other != second.end()) shifts_[file] = best_shift(lines, other->second, same_build);
        }
    }

    /// Absent if either has no site.
    std::optional<bool> same(const TickRecord& a, const TickRecord& b) const {
        if (!a.site || !b.site) return std::nullopt;
        const auto shift = shifts_.find(a.site->file);
        return shift != shifts_.end() && a.site->line + shift->second == b.site->line && a.site->file == b.site->file;
    }

private:
    using LineSet = std::set<std::pair<std::int64_t, RecordKind>>;
    using Lines = std::map<std::string_view, LineSet>;
    static constexpr std::size_t most_lines = 256;

    static Lines lines_of(const Records& records) {
        Lines lines;
        for (const TickRecord* record : records) {
            if (!record->site) continue;
            LineSet& set = lines[record->site->file];
            if (set.size() < most_lines) set.emplace(record->site->line, record->kind);
        }
        return lines;
    }

    static std::int64_t best_shift(const LineSet& a, const LineSet& b, bool same_build) {
        std::map<std::int64_t, int> votes{{0, 0}};
        for (const auto& from : a) {
            for (const auto& to : b) votes[to.first - from.first] += from.second == to.second ? 1 : 0;
        }
        if (same_build && votes[0] > 0) return 0;
        const auto rank = [](const auto& vote) { return std::pair(vote.second, -std::abs(vote.first)); };
        const auto best = std::max_element(votes.begin(), votes.end(),
                                           [&](const auto& x, const auto& y) { return rank(x) < rank(y); });
        // In one build, two lone lines that differ are two places.
        return same_build && best->second < 2 ? 0 : best->first;
    }

    std::map<std::string_view, std::int64_t> shifts_;
};

class PairAligner {
public:
    /// Positions in the two sequences; -1 where a side has none.
    using Link = std::pair<std::ptrdiff_t, std::ptrdiff_t>;

    PairAligner(const Records& a, const Records& b, Kinship kinship)
        : a_(a),
          b_(b),
          kinship_(kinship),
          sites_(a, b, kinship.same_build),
          prints_a_(prints_of(a)),
          prints_b_(prints_of(b)) {}

    std::vector<Link> run() const {
        std::vector<Link> links;
        std::ptrdiff_t start = 0;
        while (start < std::ssize(a_) && start < std::ssize(b_) && cost(start, start) == 0) {
            links.emplace_back(start, start);
            ++start;
        }
        const std::ptrdiff_t n = std::ssize(a_) - start;
        const std::ptrdiff_t m = std::ssize(b_) - start;
        if ((n + 1) * (std::abs(n - m) + 2 * drift + 1) <= max_cells && n > 0 && m > 0) {
            append_cheapest(links, start);
            return links;
        }
        for (std::ptrdiff_t i = start; i < start + std::max(n, m); ++i) {
            const bool paired = i < start + std::min(n, m) && cost(i, i) < impossible_cost;
            if (i < start + n) links.emplace_back(i, paired ? i : -1);
            if (i < start + m && !paired) links.emplace_back(-1, i);
        }
        return links;
    }

private:
    enum class Move : std::uint8_t { pair, only_a, only_b };

    static std::vector<std::uint64_t> prints_of(const Records& records) {
        std::vector<std::uint64_t> prints;
        for (const TickRecord* record : records) prints.push_back(data_fingerprint(record->schema, record->data));
        return prints;
    }

    /// Each record is weighed against a hundred others, so their data is not read again.
    bool look_alike(std::ptrdiff_t i, std::ptrdiff_t j) const {
        const TickRecord& a = *a_[i];
        const TickRecord& b = *b_[j];
        if (a.kind != RecordKind::checkpoint) return a.value == b.value && prints_a_[i] == prints_b_[j];
        return a.value == b.value || (a.schema && b.schema ? prints_a_[i] == prints_b_[j] : !kinship_.same_schema);
    }

    std::int64_t cost(std::ptrdiff_t i, std::ptrdiff_t j) const {
        const TickRecord& a = *a_[i];
        const TickRecord& b = *b_[j];
        if (a.kind != b.kind || a.player != b.player || a.name != b.name) return impossible_cost;
        const bool elsewhere = !sites_.same(a, b).value_or(true);
        const std::int64_t place = !elsewhere ? 0 : kinship_.same_build ? unpaired_cost * 3 / 4 : moved_line_cost;
        if (a.kind != RecordKind::draw) return place + (look_alike(i, j) ? 0 : unpaired_cost);
        if (a.bound != b.bound) return elsewhere ? impossible_cost : unpaired_cost * 3 / 2;
        return place + (a.value == b.value ? 0 : shifted_value_cost);
    }

    /// Edit distance within a band of diagonals, worked out from the end so that ties pair records early.
    void append_cheapest(std::vector<Link>& links, std::ptrdiff_t start) const {
        const std::ptrdiff_t n = std::ssize(a_) - start;
        const std::ptrdiff_t m = std::ssize(b_) - start;
        const std::ptrdiff_t lowest = std::min<std::ptrdiff_t>(0, m - n) - drift;
        const std::ptrdiff_t width = std::abs(n - m) + 2 * drift + 1;
        constexpr std::int64_t unreachable = std::numeric_limits<std::int64_t>::max() / 2;
        std::vector<Move> moves((n + 1) * width);
        std::vector<std::int64_t> below(width, unreachable);
        std::vector<std::int64_t> row(width);
        for (std::ptrdiff_t i = n; i >= 0; --i, below.swap(row)) {
            for (std::ptrdiff_t k = width - 1; k >= 0; --k) {
                const std::ptrdiff_t j = i + lowest + k;
                row[k] = i == n && j == m ? 0 : unreachable;
                if (j < 0 || j > m) continue;
                const auto consider = [&](Move move, std::int64_t total) {
                    if (total >= row[k]) return;
                    row[k] = total;
                    moves[i * width + k] = move;
                };
                if (i < n && j < m) consider(Move::pair, below[k] + cost(start + i, start + j));
                if (i < n && k > 0) consider(Move::only_a, below[k - 1] + unpaired_cost);
                if (j < m && k + 1 < width) consider(Move::only_b, row[k + 1] + unpaired_cost);
            }
        }
        for (std::ptrdiff_t i = 0, j = 0; i < n || j < m;) {
            const Move move = moves[i * width + j - i - lowest];
            links.emplace_back(move == Move::only_b ? -1 : start + i++, move == Move::only_a ? -1 : start + j++);
        }
    }

    const Records& a_;
    const Records& b_;
    Kinship kinship_;
    SiteMatcher sites_;
    std::vector<std::uint64_t> prints_a_;
    std::vector<std::uint64_t> prints_b_;
};

void merge_side(TickAlignment& alignment, std::size_t side, const Records& records, Kinship kinship) {
    Records so_far;
    for (const AlignedRecord& row : alignment.rows) so_far.push_back(&first_record(row));
    const auto links = PairAligner(so_far, records, kinship).run();
    std::vector<AlignedRecord> rows;
    for (const auto& [old_row, record] : links) {
        AlignedRecord& row = rows.emplace_back(old_row >= 0 ? std::move(alignment.rows[old_row]) : AlignedRecord{});
        row.sides.resize(alignment.known.size());
        if (record >= 0) row.sides[side] = *records[record];
    }
    alignment.rows = std::move(rows);
}

using DrawPlace = std::tuple<std::uint64_t, std::string_view, std::uint32_t>;

DrawPlace place_of(const TickRecord& draw, bool with_site) {
    if (!with_site || !draw.site) return {draw.bound, {}, 0};
    return {draw.bound, draw.site->file, draw.site->line};
}

/// Finds sides that made the same draws in different orders, and returns the row at which the orders part. Lines that
/// have moved between builds cannot look like this, since both sides must have the same lines.
std::optional<std::size_t> find_swap(const TickAlignment& alignment, bool with_sites) {
    std::vector<DrawPlace> reference;
    std::vector<std::size_t> reference_rows;
    for (std::size_t side = 0; side < alignment.known.size(); ++side) {
        std::vector<DrawPlace> places;
        std::vector<std::size_t> rows;
        for (std::size_t row = 0; row < alignment.rows.size(); ++row) {
            const auto& record = alignment.rows[row].sides[side];
            if (!record || record->kind != RecordKind::draw) continue;
            places.push_back(place_of(*record, with_sites));
            rows.push_back(row);
        }
        if (reference.empty()) {
            reference = std::move(places);
            reference_rows = std::move(rows);
        } else if (places.size() == reference.size() && places != reference) {
            const auto at = std::mismatch(places.begin(), places.end(), reference.begin()).first - places.begin();
            std::vector<DrawPlace> sorted = reference;
            std::sort(sorted.begin(), sorted.end());
            std::sort(places.begin(), places.end());
            if (places == sorted) return std::min(rows[at], reference_rows[at]);
        }
    }
    return std::nullopt;
}

/// Whether no side that lacks this draw draws at its line anywhere in the tick.
bool has_unique_site(const TickAlignment& alignment, const AlignedRecord& row) {
    const detail::SitePtr& site = first_record(row).site;
    return site && std::none_of(alignment.rows.begin(), alignment.rows.end(), [&](const AlignedRecord& other) {
               for (std::size_t side = 0; side < row.sides.size(); ++side) {
                   const auto& record = other.sides[side];
                   if (!row.sides[side] && record && record->site && *record->site == *site) return true;
               }
               return false;
           });
}

/// A query or an event on one side only is often just on the way to an extra draw, which then says more.
std::size_t choose_parting(const TickAlignment& alignment, std::optional<std::size_t> swap) {
    constexpr std::size_t most_candidates = 16;
    std::optional<std::size_t> draw;
    for (std::size_t i = *alignment.first_mismatch; i < alignment.rows.size() && alignment.draws_differ; ++i) {
        const AlignedRecord& row = alignment.rows[i];
        const bool one_sided = is_one_sided(alignment, row);
        if (draw && (!one_sided || i > *draw + most_candidates)) break;
        if (i == swap || (!row.agrees && !one_sided)) return i;
        if (row.agrees || first_record(row).kind != RecordKind::draw) continue;
        if (has_unique_site(alignment, row)) return i;
        if (!draw) draw = i;
    }
    return draw.value_or(*alignment.first_mismatch);
}

void mark_mismatches(TickAlignment& alignment, Kinship kinship) {
    std::optional<std::size_t> swap = find_swap(alignment, true);
    if (!swap) swap = find_swap(alignment, false);
    alignment.draws_differ = alignment.draws_swapped = swap.has_value();
    for (std::size_t i = 0; i < alignment.rows.size(); ++i) {
        AlignedRecord& row = alignment.rows[i];
        const TickRecord& first = first_record(row);
        const bool one_sided = is_one_sided(alignment, row);
        row.agrees = !one_sided && i != swap && std::all_of(row.sides.begin(), row.sides.end(), [&](const auto& side) {
            return !side || same_content(first, *side, kinship);
        });
        if (one_sided && first.kind == RecordKind::draw) alignment.draws_differ = true;
        if (!row.agrees && !alignment.first_mismatch) alignment.first_mismatch = i;
    }
    if (alignment.first_mismatch) alignment.parting = choose_parting(alignment, swap);
}

}  // namespace

Kinship kinship_of(const Tracks& tracks) {
    Kinship kinship;
    for (const Track& track : tracks) {
        kinship.same_build = kinship.same_build && share_build(track, tracks[0]);
        kinship.same_schema = kinship.same_schema && share_schema(track, tracks[0]);
    }
    return kinship;
}

TickAlignment align_passes(Frame tick, std::span<const detail::Step* const> passes, Kinship kinship) {
    TickAlignment alignment{.tick = tick};
    for (const detail::Step* pass : passes) alignment.known.push_back(pass != nullptr);
    for (std::size_t side = 0; side < passes.size(); ++side) {
        if (!passes[side]) continue;
        Records records;
        for (const TickRecord& record : passes[side]->records) {
            if (record.kind == RecordKind::hint || (is_outside_draw(record) && !kinship.outside_draws)) continue;
            records.push_back(&record);
        }
        merge_side(alignment, side, records, kinship);
    }
    mark_mismatches(alignment, kinship);
    return alignment;
}

TickAlignment align_tick(const Tracks& tracks, Frame tick, std::span<const Frame> guessed_until) {
    std::vector<bool> wanted;
    for (std::size_t side = 0; side < tracks.size(); ++side) {
        const auto record = tracks[side].read(tick, steps_only);
        wanted.push_back(record && (record->inputs || (side < guessed_until.size() && tick < guessed_until[side])));
    }
    return align_last_passes(tracks, tick, wanted, kinship_of(tracks));
}

TickAlignment align_last_passes(const Tracks& tracks, Frame tick, const std::vector<bool>& wanted, Kinship kinship) {
    std::vector<std::optional<detail::Step>> steps(tracks.size());
    bool events_only = false;
    const auto is_event = [](const TickRecord& record) { return record.kind == RecordKind::event; };
    for (std::size_t side = 0; side < tracks.size(); ++side) {
        const auto record = wanted[side] ? tracks[side].read(tick, all_but_state) : std::nullopt;
        if (!record || !record->detailed || !record->last_pass()) continue;
        const auto& records = steps[side].emplace(*record->last_pass()).records;
        // A game's own log has no draws or queries, which does not mean that it made none.
        events_only = events_only || (is_log(tracks[side]) && std::all_of(records.begin(), records.end(), is_event));
    }
    std::vector<const detail::Step*> passes;
    for (auto& step : steps) {
        if (step && events_only) std::erase_if(step->records, std::not_fn(is_event));
        passes.push_back(step ? &*step : nullptr);
    }
    return align_passes(tick, passes, kinship);
}

}  // namespace forkpoint::analysis
