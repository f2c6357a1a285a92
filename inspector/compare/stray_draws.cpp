// A stray draw moves a generator, and every later draw from it is wrong without being at fault. So a draw that only
// gave another result is traced back to the one that moved the generator.

#include <algorithm>
#include <bit>

#include "inspector/compare/steps.hpp"

namespace forkpoint::analysis {
namespace {

using detail::RecordKind;
using detail::TickRecord;

constexpr Frame draw_lookback = 3600;
/// Draws that agree in this many bits did not do so by chance.
constexpr int telling_bits = 16;

int bits_of(const TickRecord& draw) {
    return draw.bound == 0 || draw.value >= draw.bound ? telling_bits
                                                       : static_cast<int>(std::bit_width(draw.bound)) - 1;
}

bool is_stray(const TickAlignment& tick, const AlignedRecord& row) {
    return first_record(row).kind == RecordKind::draw && is_one_sided(tick, row);
}

bool same_line(const TickRecord& a, const TickRecord& b) {
    return a.site && b.site ? *a.site == *b.site : !a.site && !b.site;
}

class DrawTracer {
public:
    DrawTracer(const Tracks& tracks, std::span<const TrackPair> pairs, Frame from, Frame guilty,
               const Progress& progress)
        : tracks_(tracks),
          wanted_(tracks.size()),
          ticks_{std::max(guilty - draw_lookback, from), guilty},
          progress_(progress) {
        for (const TrackPair pair : pairs) wanted_[pair.a] = wanted_[pair.b] = true;
    }

    TickAlignment align(Frame tick, bool outside_draws) const {
        Kinship kinship = kinship_of(tracks_);
        kinship.outside_draws = outside_draws;
        return align_last_passes(tracks_, tick, wanted_, kinship);
    }

    /// Whether a draw at this line was a stray one before `tick` too. If that did no harm, it is cosmetic.
    bool strayed_before(const TickRecord& draw, Frame tick) const {
        bool found = false;
        walk_back(tick - 1, [&](const TickAlignment& earlier) {
            found = std::ranges::any_of(earlier.rows, [&](const AlignedRecord& row) {
                return is_stray(earlier, row) && same_line(first_record(row), draw);
            });
            return !found;
        });
        return found;
    }

    /// The tick of the first stray draw since the generator of `victim` was last seen to agree.
    std::optional<TickAlignment> trace(const TickRecord& victim) const {
        std::optional<TickAlignment> stray;
        std::optional<Frame> agreed_in;
        int bits = 0;
        walk_back(ticks_.last, [&](const TickAlignment& tick) {
            std::optional<std::size_t> earliest;
            // In the guilty tick, only the draws before it are of interest.
            const auto end = tick.tick < ticks_.last
                                 ? tick.rows.end()
                                 : std::ranges::find_if_not(tick.rows, detail::is_outside_draw, first_record);
            for (auto i = static_cast<std::size_t>(end - tick.rows.begin()); i-- > 0 && bits < telling_bits;) {
                const TickRecord& record = first_record(tick.rows[i]);
                if (is_stray(tick, tick.rows[i])) {
                    earliest = i;
                    bits = 0;
                } else if (record.kind == RecordKind::draw && tick.rows[i].agrees &&
                           (stray || earliest || same_line(record, victim))) {
                    bits += bits_of(record);
                }
            }
            if (earliest) {
                stray = tick;
                if (!is_stray(tick, tick.rows[*tick.parting]) || *tick.parting < *earliest) stray->parting = earliest;
            }
            if (bits >= telling_bits) agreed_in = tick.tick;
            return !agreed_in;
        });
        if (!stray || !agreed_in) return stray;
        return strayed_before(first_record(stray->rows[*stray->parting]), *agreed_in) ? std::nullopt : stray;
    }

private:
    /// Stops where `visit` returns false, or where fewer than two tracks have their records.
    template <class Visit>
    void walk_back(Frame from, Visit visit) const {
        for (Frame tick = from; tick >= ticks_.first; --tick) {
            formats::report_progress(progress_, "Tracing a draw", 1 - fraction_of(ticks_, tick));
            const TickAlignment alignment = align(tick, true);
            if (std::ranges::count(alignment.known, true) < 2 || !visit(alignment)) return;
        }
    }

    const Tracks& tracks_;
    std::vector<bool> wanted_;
    FrameRange ticks_;
    const Progress& progress_;
};

}  // namespace

void examine_tick(Comparison& comparison, const Tracks& tracks, std::span<const TrackPair> pairs, Frame tick,
                  const Progress& progress) {
    const DrawTracer tracer(tracks, pairs, comparison.from, tick, progress);
    TickAlignment alignment = tracer.align(tick, true);
    if (std::ranges::none_of(pairs, [&](TrackPair pair) { return alignment.known[pair.a] && alignment.known[pair.b]; }))
        return;
    std::vector<TickRecord> cosmetic;
    for (std::size_t i = 0; i < alignment.rows.size() && is_outside_draw(first_record(alignment.rows[i])); ++i) {
        const TickRecord& draw = first_record(alignment.rows[i]);
        const auto is_alike = [&](const TickRecord& other) { return same_line(draw, other); };
        if (!is_stray(alignment, alignment.rows[i]) || std::ranges::any_of(cosmetic, is_alike)) continue;
        if (tracer.strayed_before(draw, tick)) {
            cosmetic.push_back(draw);
            continue;
        }
        alignment.parting = i;
        comparison.guilty_tick = std::move(alignment);
        return;
    }
    const TickAlignment& inside = comparison.guilty_tick.emplace(tracer.align(tick, false));
    if (!inside.parting || inside.draws_swapped) return;
    const AlignedRecord& row = inside.rows[*inside.parting];
    if (first_record(row).kind == RecordKind::draw && !is_one_sided(inside, row)) {
        comparison.stray_tick = tracer.trace(first_record(row));
    }
}

}  // namespace forkpoint::analysis
