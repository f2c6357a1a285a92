#include "inspector/gui/data/workspace.hpp"

#include <algorithm>

namespace forkpoint::gui {

Workspace::Workspace() {
    connect(&loader_, &Worker::failed, this, &Workspace::failed);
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
            adopt(document, document->comparison.diverged ? document->landing() : frame(), false);
            reveal_first_difference();
        };
    });
}

void Workspace::replace(DocumentPtr document, Frame frame) {
    adopt(std::move(document), frame, false);
    if (selected().empty()) reveal_first_difference();
}

void Workspace::adopt(DocumentPtr document, Frame frame, bool other_files) {
    reader_.cancel();
    document_ = std::move(document);
    agreed_ = nullptr;
    if (other_files) {
        view_ = nullptr;
        request_.tree = {.differences_only = document_->large_state && document_->comparison.diverged};
    }
    if (other_files || request_.over_time >= document_->facts.size()) request_.over_time.reset();
    request_.frame = std::clamp(frame, document_->extent.first, document_->extent.last);
    Q_EMIT document_changed(other_files);
    Q_EMIT frame_changed();
    if (other_files) {
        Q_EMIT view_changed();
        Q_EMIT selection_changed();
        reveal_first_difference();
    }
    if (!reader_.busy()) refresh();
}

void Workspace::reveal_first_difference() {
    const analysis::Comparison& comparison = document_->comparison;
    if (!comparison.fields.empty())
        reveal(comparison.fields[comparison.text ? comparison.text->leading_field : 0].diff.path);
}

void Workspace::set_frame(Frame frame) {
    if (!document_) return;
    frame = std::clamp(frame, document_->extent.first, document_->extent.last);
    if (std::exchange(request_.frame, frame) == frame) return;
    refresh();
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
    refresh();
}

void Workspace::set_scene_source(SceneSource source) {
    if (std::exchange(request_.scene, source) != source) refresh();
}

void Workspace::select(const std::string& path) {
    if (std::exchange(request_.tree.selected, path) != path) Q_EMIT selection_changed();
}

void Workspace::reveal(const std::string& path) {
    for (const std::string& parent : parents_of(path)) set_row_open(parent, true);
    request_.tree.search.clear();
    select(path);
    reader_.cancel();
    Q_EMIT revealing();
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
