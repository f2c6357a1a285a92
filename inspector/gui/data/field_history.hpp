#pragma once

#include "inspector/gui/data/document.hpp"

namespace forkpoint::gui {

struct HistoryPoint {
    /// The number, a list's length, or for anything else which of the distinct values it is.
    double height = 0;
    QString text;
};

struct HistorySample {
    Frame frame = 0;
    /// One for each track; absent where it has no state, or the state lacks the field.
    std::vector<std::optional<HistoryPoint>> tracks;
    bool differs = false;
};

struct FieldHistory {
    enum class Heights : std::uint8_t { number, length, ordinal, logarithm };

    std::string path;
    FrameRange range;
    Heights heights = Heights::number;
    /// Every how many frames the field was read.
    Frame stride = 1;
    /// Ascending, for frames at which some track has a state.
    std::vector<HistorySample> samples;
    bool are_differences = false;
};

/// The first track's value less each other's, in that other's place; or the decimal logarithm of the size of that.
FieldHistory as_differences(FieldHistory history, bool logarithm);

// These block, and throw formats::Error.

FieldHistory read_field_history(const Document& document, const std::string& path, FrameRange range,
                                const formats::Progress& progress);

/// The last frame before `before` at which the field took a new value on some track.
std::optional<Frame> find_previous_change(const Document& document, const std::string& path, Frame before,
                                          const formats::Progress& progress);

/// The first frame at which the tracks' final states differ in this field.
std::optional<Frame> find_first_divergence(const Document& document, const std::string& path,
                                           const formats::Progress& progress);

}  // namespace forkpoint::gui
