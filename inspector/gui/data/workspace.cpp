#include "inspector/gui/data/workspace.hpp"

#include <algorithm>

namespace forkpoint::gui {

Workspace::Workspace() {
    connect(&loader_, &Worker::failed, this, &Workspace::failed);
    for (Worker* worker : {&judge_, &spreader_}) connect(worker, &Worker::failed, this, &Workspace::remarked);
    connect(&reader_, &Worker::failed, this, [this](const QString& message) {
        // The values of another frame must not stay on screen under this frame's number.
        view_ = nullptr;
        Q_EMIT view_changed();
        Q_EMIT remarked(message);
    });
}

void Workspace::open(const Sources& sources, std::optional<Frame> frame) {
    loader_.submit([this, sources, frame](const formats::Progress& progress) {
        return [this, frame, document = open_document(sources, progress)] {
            adopt(document, frame.value_or(document->landing()), true);
            if (frame && *frame != request_.frame) {
                Q_EMIT remarked(QString("There is no frame %1, so this is the nearest.").arg(*frame));
            }
        };
    });
}

void Workspace::reload() {
    if (!document_) return;
    loader_.submit([this, sources = document_->sources](const formats::Progress& progress) {
        return [this, document = open_document(sources, progress)] { adopt(document, frame(), false); };
    });
}

void Workspace::set_rules(const detail::DiffOptions& rules) {
    loader_.submit([this, old = document_, rules](const formats::Progress& progress) {
        return [this, document = with_rules(*old, rules, progress)] {
            adopt(document, document->comparison().diverged ? document->landing() : frame(), false);
            reveal_first_difference();
        };
    });
}

void Workspace::remove_track(std::size_t track) {
    loader_.submit([this, old = document_, track](const formats::Progress& progress) {
        return [this, document = without_track(*old, track, progress), was_replay = old->facts[track].replay_of] {
            request_.over_time.reset();
            adopt(document, was_replay || !document->comparison().diverged ? frame() : document->landing(), false);
        };
    });
}

void Workspace::replace(DocumentPtr document, Frame frame) {
    adopt(std::move(document), frame, false);
    if (selected().empty()) reveal_first_difference();
}

void Workspace::adopt(DocumentPtr document, Frame frame, bool other_files) {
    reader_.cancel();
    judge_.cancel();
    document_ = std::move(document);
    agreed_ = nullptr;
    request_.discarded.reset();
    if (other_files) {
        view_ = nullptr;
        request_.tree = {.differences_only = document_->large_state && document_->comparison().diverged};
    }
    if (other_files || request_.over_time >= document_->facts.size()) request_.over_time.reset();
    request_.frame = std::clamp(frame, document_->extent.first, document_->extent.last);
    Q_EMIT document_changed(other_files);
    announce_verdict();
    Q_EMIT frame_changed();
    if (other_files) {
        Q_EMIT view_changed();
        Q_EMIT selection_changed();
        reveal_first_difference();
    }
    if (!reader_.busy()) refresh();
    follow_desync();
}

void Workspace::follow_desync() {
    const std::size_t nearest = nearest_desync(document_->desyncs, frame());
    if (nearest == document_->desync) return judge_.cancel();
    if (std::exchange(judged_, nearest) == nearest && judge_.busy()) return;
    judge_.submit([this, old = document_, nearest](const formats::Progress& progress) {
        return [this, document = at_desync(*old, nearest, progress)] {
            document_ = document;
            announce_verdict();
            refresh();
        };
    });
}

void Workspace::announce_verdict() {
    spreader_.cancel();
    spread_ = nullptr;
    blame_ = blame_of(document_->comparison());
    Q_EMIT verdict_changed();
    Q_EMIT blame_changed(false);
    Q_EMIT spread_changed();
}

void Workspace::show_blame(Blame blame) {
    blame_ = std::move(blame);
    Q_EMIT blame_changed(true);
}

std::shared_ptr<const analysis::Spread> Workspace::spread() {
    if (spread_ || spreader_.busy() || !document_) return spread_;
    spreader_.submit([this, document = document_](const formats::Progress& progress) {
        const FrameRange frames = document->desyncs[document->desync].frames;
        return [this, spread = std::make_shared<const analysis::Spread>(analysis::read_spread(
                          document->recorded_tracks(), document->comparison(), frames, progress))] {
            spread_ = spread;
            Q_EMIT spread_changed();
        };
    });
    return nullptr;
}

void Workspace::reveal_first_difference() {
    const analysis::Comparison& comparison = document_->comparison();
    const std::vector<analysis::FieldFinding>& fields = comparison.fields;
    if (fields.empty()) return;
    // Among floats, the first in the state is seldom the one that matters.
    const auto distance = [](const analysis::FieldFinding& field) {
        return field.diff.ulps ? analysis::size_of(field.diff) : 0;
    };
    reveal(comparison.text       ? fields[comparison.text->leading_field].diff.path
           : fields[0].diff.ulps ? std::ranges::max_element(fields, {}, distance)->diff.path
                                 : fields[0].diff.path);
}

void Workspace::set_frame(Frame frame) {
    if (!document_) return;
    frame = std::clamp(frame, document_->extent.first, document_->extent.last);
    if (std::exchange(request_.frame, frame) == frame) return;
    request_.discarded.reset();
    refresh();
    follow_desync();
    Q_EMIT frame_changed();
}

std::optional<Frame> Workspace::difference(bool next) const {
    if (!document_) return std::nullopt;
    const std::vector<Frame>& stops = document_->differences;
    if (next) {
        const auto found = std::upper_bound(stops.begin(), stops.end(), frame());
        return found == stops.end() ? std::nullopt : std::optional(*found);
    }
    const auto found = std::lower_bound(stops.begin(), stops.end(), frame());
    return found == stops.begin() ? std::nullopt : std::optional(*(found - 1));
}

void Workspace::set_differences_only(bool on) {
    request_.tree.differences_only = on;
    refresh();
}

void Workspace::set_search(const QString& text) {
    request_.tree.search = text.trimmed();
    refresh();
}

void Workspace::set_over_time(std::optional<std::size_t> track) {
    request_.over_time = track;
    request_.discarded.reset();
    refresh();
}

void Workspace::set_scene_source(SceneSource source) {
    if (std::exchange(request_.scene.source, source) != source) refresh();
}

void Workspace::set_scene_settings(const analysis::SceneSettings& settings) {
    if (std::exchange(request_.scene.settings, settings) != settings) refresh();
}

void Workspace::show_discarded(const DiscardedState& discarded) {
    set_frame(discarded.state->frame);
    request_.discarded = discarded;
    reader_.cancel();
    Q_EMIT revealing(false);
    refresh();
}

void Workspace::select(const std::string& path) {
    if (std::exchange(request_.tree.selected, path) != path) Q_EMIT selection_changed();
}

void Workspace::reveal(const std::string& path, bool quietly) {
    for (const std::string& parent : parents_of(path)) set_row_open(parent, true);
    request_.tree.search.clear();
    select(path);
    reader_.cancel();
    Q_EMIT revealing(quietly);
    refresh();
}

void Workspace::refresh() {
    if (!document_) return;
    reader_.submit_next([this, document = document_, request = request_, agreed = agreed_](const formats::Progress&) {
        return [this, view = read_frame_view(*document, request, agreed)] {
            view_ = view;
            if (view->tree->agreed()) agreed_ = view->tree->agreed();
            Q_EMIT view_changed();
        };
    });
}

}  // namespace forkpoint::gui
