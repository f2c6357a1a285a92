#include "inspector/gui/panels/timeline_picture.hpp"

#include <QGuiApplication>
#include <QPainter>
#include <QPalette>
#include <algorithm>
#include <cmath>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"

namespace forkpoint::gui {
namespace {

/// What the current verdict says of a track.
enum class Role : std::uint8_t { unknown, in_majority, shown_wrong, not_shown_wrong };

/// Draws one track: a band of agreement, and below it rollbacks, input changes and events.
class LanePainter {
public:
    LanePainter(QPainter& painter, const TimelineGeometry& geometry, const LaneLayout& layout, std::size_t lane)
        : painter_(painter), geometry_(geometry), colour_(track_colour(lane)) {
        const double band_height = painter.fontMetrics().height() + 2;
        band_ = {geometry.left, layout.top_of(lane) + 2.0, geometry.width, band_height};
        const double rest = layout.lane_height - band_height - 5;
        rollbacks_ = {geometry.left, band_.bottom() + 1, geometry.width, rest * 0.4};
        inputs_ = {geometry.left, rollbacks_.bottom(), geometry.width, rest * 0.3};
        events_ = inputs_.translated(0, inputs_.height());
    }

    void captions(const QString& name) {
        const QFont usual = painter_.font();
        QFont font = usual;
        font.setBold(true);
        painter_.setFont(font);
        painter_.fillRect(QRectF(0, band_.top(), 3, events_.bottom() - band_.top()), colour_);
        painter_.setPen(colour_);
        const QRectF gutter(8, band_.top(), geometry_.left - 14, band_.height());
        painter_.drawText(gutter, Qt::AlignVCenter,
                          painter_.fontMetrics().elidedText(name, Qt::ElideMiddle, qRound(gutter.width())));
        font.setBold(false);
        font.setPixelSize(9);
        painter_.setFont(font);
        painter_.setPen(colours().muted);
        for (const auto& [strip, caption] :
             {std::pair{rollbacks_, "rollbacks"}, {inputs_, "inputs"}, {events_, "events"}}) {
            if (inputs_.height() < 8) break;
            painter_.drawText(QRectF(0, strip.top(), gutter.right(), strip.height()),
                              Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, caption);
        }
        painter_.setFont(usual);
    }

    /// The role is that within `desync`.
    void agreement(const TrackFacts& track, Role role, FrameRange desync) {
        const Colours& colour = colours();
        const FrameRange final = track.comparable();
        const auto within_track = [&](FrameRange range) {
            return FrameRange{std::max(range.first, final.first), std::min(range.last, final.last)};
        };
        stretch({final.last + 1, track.summary.last_recorded}, QBrush(tint(colour.muted, 0.5), Qt::Dense6Pattern),
                "not final", colour.muted, 0);
        stretch(final, tint(colour.muted, 0.22), track.compared.empty() ? "not compared" : "", colour.muted, 0);
        stretch({geometry_.extent.first, final.first - 1}, Qt::NoBrush, "starts later", colour.muted, 0);
        for (const FrameRange& range : track.compared) {
            stretch(within_track(range), tint(colour.agrees, 0.4), {}, {}, 1);
            // Only up to the first divergence, where nothing will be painted over the word.
            const Frame end = track.diverged.empty() ? range.last : std::min(range.last, track.diverged[0].first - 1);
            stretch(within_track({range.first, end}), Qt::NoBrush, "✓ agrees",
                    QGuiApplication::palette().text().color());
        }
        if (track.ends_early) end_marker(track.summary.last_recorded);
        for (const formats::Gap& gap : track.gaps) {
            if (!gap.states_only) stretch(gap.frames, tint(colour.warning, 0.2), {}, {});
            stretch(gap.frames, QBrush(colour.warning, Qt::BDiagPattern), {}, {});
            stretch(gap.frames, Qt::NoBrush, gap.states_only ? "no states" : "gap",
                    QGuiApplication::palette().text().color());
        }
        const QColor ink = QGuiApplication::palette().text().color();
        for (const FrameRange& range : track.diverged) {
            // In the order of Role.
            const std::array<std::tuple<QString, QColor, QColor>, 4> looks{
                {{"≠ diverged", tint(colour.diverged, 0.9), tint(colour.diverged, 0)},
                 {"≠ diverged, with the majority", tint(colour.diverged, 0.55), ink},
                 {"✗ at fault", colour.diverged, tint(colour.diverged, 0)},
                 {"≠ differs, but is not shown wrong", tint(colour.diverged, 0.14), ink}}};
            const Role here = desync.contains(range.first) ? role : Role::unknown;
            const auto& [label, fill, text] = looks[static_cast<std::size_t>(here)];
            if (!stretch(within_track(range), fill, label, text, 3, label.left(1))) symbol_beside(within_track(range));
        }
    }

    /// A frame around the ticks that it ran again, and a flag for the one that is proven to do the damage.
    void key_rollback(const KeyRollback& rollback) {
        const auto pixels = geometry_.pixels_of({rollback.to + 1, rollback.from}, 5);
        if (!pixels) return;
        const QRectF box(pixels->left, rollbacks_.top(), pixels->width, rollbacks_.height());
        painter_.setBrush(rollback.proven ? QBrush(colours().diverged) : Qt::NoBrush);
        painter_.setPen(QPen(rollback.proven ? colours().diverged : QGuiApplication::palette().text().color(), 1));
        painter_.drawRect(box);
        if (!rollback.proven) return;
        const QString text = "✗ this rollback does the damage";
        QRectF flag(box.right() + 4, box.top(), painter_.fontMetrics().horizontalAdvance(text) + 6,
                    events_.bottom() - box.top());
        flag.setHeight(std::min<double>(flag.height(), painter_.fontMetrics().height()));
        if (flag.right() > band_.right()) flag.moveRight(box.left() - 4);
        painter_.fillRect(flag, tint(colours().diverged, 0.08));
        painter_.drawText(flag, Qt::AlignCenter, text);
    }

    void rollbacks(const std::vector<RollbackMark>& marks, Frame deepest) {
        const auto bar = [&](TimelineGeometry::Pixels at, Frame depth, const QColor& colour) {
            const double share = static_cast<double>(depth) / static_cast<double>(std::max({deepest, depth, Frame{1}}));
            const double height = std::max(2.0, share * (rollbacks_.height() - 1));
            painter_.fillRect(QRectF(at.left, rollbacks_.bottom() - height, at.width, height), colour);
        };
        // Pale over the frames that were made again, and strong where the game stood. Zoomed out, the two are one.
        const FrameRange visible = geometry_.visible();
        if (geometry_.width * static_cast<double>(deepest) > 2 * geometry_.span) {
            const QColor pale = tint(colour_, 0.45);
            for (const RollbackMark& mark : marks_in(marks, {visible.first, visible.last + deepest})) {
                if (const auto at = geometry_.pixels_of(mark.made_again(), 0)) bar(*at, mark.depth, pale);
            }
        }
        in_columns(marks, [&](std::span<const RollbackMark> column, TimelineGeometry::Pixels at) {
            bar(at, std::ranges::max(column, {}, &RollbackMark::depth).depth, colour_);
        });
    }

    void inputs(const std::vector<InputMark>& marks) {
        const QColor colour = tint(colours().muted, 0.8);
        in_columns(marks, [&](std::span<const InputMark>, TimelineGeometry::Pixels at) {
            painter_.fillRect(QRectF(at.left, inputs_.center().y() - 1, at.width, 3), colour);
        });
    }

    void events(const std::vector<EventMark>& marks) {
        painter_.setRenderHint(QPainter::Antialiasing);
        const double radius = std::min(3.0, events_.height() / 2);
        for (const bool cancelled : {false, true}) {
            painter_.setPen(cancelled ? QPen(colours().warning, 1.6) : QPen(Qt::NoPen));
            painter_.setBrush(colours().muted);
            in_columns(marks, [&](std::span<const EventMark> column, TimelineGeometry::Pixels at) {
                const auto is_drawn = [&](const EventMark& m) {
                    return (m.fate == formats::Fate::cancelled) == cancelled;
                };
                if (std::none_of(column.begin(), column.end(), is_drawn)) return;
                const QPointF centre(at.left + at.width / 2, events_.center().y());
                if (!cancelled) return painter_.drawEllipse(centre, radius - 0.7, radius - 0.7);
                painter_.drawLine(centre - QPointF(radius, radius), centre + QPointF(radius, radius));
                painter_.drawLine(centre - QPointF(radius, -radius), centre + QPointF(radius, -radius));
            });
        }
        painter_.setRenderHint(QPainter::Antialiasing, false);
    }

    void notes(const std::vector<detail::Note>& marks) {
        static const std::map<std::string, QString> symbols{
            {"alarm", "!"}, {"join", "+"}, {"leave", "−"}, {"resync", "↻"}, {"checksum", "Σ"}};
        for (const detail::Note& note : marks_in(marks, geometry_.visible())) {
            const double x = geometry_.centre_of(note.frame);
            const auto symbol = symbols.find(note.kind);
            if (symbol == symbols.end()) {
                painter_.fillRect(QRectF(x - 1, band_.bottom() - 4, 2, 4), colours().muted);
                continue;
            }
            // At the lane's foot and to the right of its frame, so that it hides no desync and the cursor spares it.
            const double height = std::min(band_.height(), events_.bottom() - band_.bottom());
            const QRectF badge(std::floor(x), events_.bottom() - height, 13, height);
            const QColor colour = note.kind == "alarm" ? colours().warning : colours().info;
            painter_.fillRect(QRectF(badge.left(), band_.bottom(), 1, badge.top() - band_.bottom()), colour);
            painter_.fillRect(badge, colour);
            painter_.setPen(tint(colour_, 0));
            painter_.drawText(badge, Qt::AlignCenter, symbol->second);
        }
    }

private:
    /// Fills part of the band. Returns false if it is in view and too narrow for any of its label.
    bool stretch(FrameRange range, const QBrush& brush, const QString& label, const QColor& ink, double at_least = 3,
                 const QString& short_label = {}) {
        const auto pixels = geometry_.pixels_of(range, at_least);
        if (!pixels) return true;
        const QRectF area(pixels->left, band_.top(), pixels->width, band_.height());
        painter_.fillRect(area, brush);
        for (const QString& text : {label, short_label}) {
            if (text.isEmpty() || painter_.fontMetrics().horizontalAdvance(text) + 4 > area.width()) continue;
            painter_.setPen(ink);
            painter_.drawText(area, Qt::AlignCenter, text);
            return true;
        }
        return false;
    }

    void symbol_beside(FrameRange range) {
        const double x = geometry_.pixels_of(range)->left;
        if (x - last_symbol_ < 24) return;
        last_symbol_ = x;
        painter_.setPen(colours().diverged);
        painter_.drawText(QRectF(x - 14, band_.top(), 13, band_.height()), Qt::AlignCenter, "≠");
    }

    void end_marker(Frame last) {
        stretch({last + 1, geometry_.extent.last}, tint(colours().info, 0.1), "recording ends early", colours().info,
                0);
        if (!geometry_.visible().contains(last)) return;
        const double x = geometry_.x_of(static_cast<double>(last) + 1);
        painter_.fillRect(QRectF(x - 3, band_.top(), 3, band_.height()), colours().info);
    }

    /// Calls `draw` once for each frame with marks; when zoomed out, once for the marks that share a few pixels.
    template <class Mark, class Draw>
    void in_columns(const std::vector<Mark>& marks, Draw draw) {
        for (std::span<const Mark> rest = marks_in(marks, geometry_.visible()); !rest.empty();) {
            const Frame frame = rest.front().frame;
            // Whole pixels, or a dense lane would show slits where there is no pause.
            const double x = 2 * std::floor(geometry_.centre_of(frame) / 2);
            const double width = std::clamp(geometry_.width / geometry_.span - 2, 2.0, 14.0);
            const auto end = std::partition_point(rest.begin() + 1, rest.end(), [&](const Mark& mark) {
                return geometry_.centre_of(mark.frame) < x + 2;
            });
            draw(std::span(rest.begin(), end), {x + 1 - width / 2, width});
            rest = {end, rest.end()};
        }
    }

    QPainter& painter_;
    const TimelineGeometry& geometry_;
    QColor colour_;
    QRectF band_;
    QRectF rollbacks_;
    QRectF inputs_;
    QRectF events_;
    double last_symbol_ = -100;
};

void paint_ruler(QPainter& painter, const TimelineGeometry& geometry, int bottom) {
    const Colours& colour = colours();
    painter.setPen(colour.muted);
    for (const RulerLabel& label : ruler_labels(painter.fontMetrics(), geometry)) {
        painter.fillRect(QRectF(label.box.center().x(), label.box.bottom(), 1, bottom - label.box.bottom()),
                         colour.grid);
        painter.drawText(label.box, Qt::AlignCenter, QString::number(label.frame));
    }
}

bool is_in_majority(const Document& document, std::size_t track) {
    const std::vector<std::string>& outliers = document.comparison().verdict.outliers;
    // The largest group may be made of replays, so the majority's is the one with a peer that is no outlier.
    const auto is_of_majority = [&](std::size_t side) {
        return document.facts[side].votes && std::ranges::count(outliers, document.facts[side].raw_name) == 0;
    };
    return !outliers.empty() && std::ranges::any_of(document.comparison().groups, [&](const auto& group) {
        return std::ranges::count(group, track) != 0 && std::ranges::any_of(group, is_of_majority);
    });
}

Role role_of(const Document& document, std::size_t track) {
    const std::vector<std::string>& suspects = document.comparison().verdict.suspects;
    if (std::ranges::count(suspects, document.facts[track].raw_name) > 0) return Role::shown_wrong;
    if (!suspects.empty() && document.facts[track].votes) return Role::not_shown_wrong;
    return is_in_majority(document, track) ? Role::in_majority : Role::unknown;
}

}  // namespace

std::vector<RulerLabel> ruler_labels(const QFontMetrics& metrics, const TimelineGeometry& geometry) {
    std::vector<RulerLabel> labels;
    for (const Frame frame : geometry.ruler(metrics.horizontalAdvance(QString::number(geometry.extent.last)) + 40)) {
        const double width = metrics.horizontalAdvance(QString::number(frame)) + 4;
        labels.push_back({frame, {geometry.centre_of(frame) - width / 2, 0, width, LaneLayout::ruler_height - 3}});
    }
    return labels;
}

void paint_timeline(QPainter& painter, const Document& document, const std::vector<LaneMarks>& marks,
                    const TimelineGeometry& geometry, const LaneLayout& layout) {
    paint_ruler(painter, geometry, layout.top_of(document.facts.size()));
    Frame deepest = 1;
    for (const TrackFacts& track : document.facts) deepest = std::max(deepest, track.summary.longest_rollback);
    for (std::size_t lane = 0; lane < document.facts.size(); ++lane) {
        LanePainter draw(painter, geometry, layout, lane);
        const Role role = role_of(document, lane);
        draw.captions((role == Role::shown_wrong ? "✗ " : "") + document.facts[lane].name);
        draw.agreement(document.facts[lane], role, document.desyncs[document.desync].frames);
        if (lane >= marks.size()) continue;
        draw.inputs(marks[lane].inputs);
        draw.events(marks[lane].events);
        draw.notes(marks[lane].notes);
        // Last, since in a low lane a badge reaches into their strip.
        draw.rollbacks(marks[lane].rollbacks, deepest);
        for (const KeyRollback& rollback : document.judgement().rollbacks) {
            if (rollback.track == lane) draw.key_rollback(rollback);
        }
    }
}

}  // namespace forkpoint::gui
