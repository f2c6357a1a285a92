#pragma once

#include "inspector/compare/compare.hpp"
#include "inspector/gui/data/desyncs.hpp"
#include "inspector/gui/data/rows.hpp"

namespace forkpoint::gui {

/// One tick as a track, or one pass of a conflict, saw it.
struct TickSide {
    QString title;
    detail::SchemaPtr input_schema;
    /// Empty if the track has nothing for the tick.
    detail::FrameRecord record;
    /// Those that ran the tick again, in the order in which they happened.
    std::vector<formats::Rollback> rollbacks;
    /// Set for a track that a game can replay.
    std::optional<std::size_t> track{};
    std::optional<KeyRollback> guilty{};
};

struct PassOfTrack {
    std::size_t track = 0;
    /// Counted from 0.
    std::size_t number = 0;
};

struct TickRows {
    /// A sentence on how the sides compare.
    QString summary;
    /// A column for each side: the confirmed inputs, then the aligned records of the final passes.
    Rows records;
    /// Side after side: each pass with its guesses and the rollback that caused it, and the events' fates.
    Rows passes;
    /// The passes that were thrown away. Their cells have their place here.
    std::vector<PassOfTrack> discarded;
    /// The line at which the sides part, or null.
    detail::SitePtr mismatch_site;
};

/// `alignment` has a side for each of `sides`.
TickRows describe_tick(const analysis::TickAlignment& alignment, const std::vector<TickSide>& sides);

}  // namespace forkpoint::gui
