#pragma once

#include "inspector/gui/data/frame_view.hpp"
#include "inspector/gui/data/worker.hpp"

namespace forkpoint::gui {

/// The open comparison, the current frame and the selection, which drive every panel. No call blocks: results come
/// as signals. For the GUI thread only.
class Workspace : public QObject {
    Q_OBJECT

public:
    Workspace();

    /// On failure, what is open stays as it was. Without `frame` it lands on the divergence.
    void open(const Sources& sources, std::optional<Frame> frame = {});
    void reload();
    void set_rules(const detail::DiffOptions& rules);
    /// Takes a document that was derived from the open one.
    void replace(DocumentPtr document, Frame frame);
    /// Null until something is open.
    const DocumentPtr& document() const { return document_; }

    Frame frame() const { return request_.frame; }
    /// Goes to the nearest frame that exists.
    void set_frame(Frame frame);
    /// The next or previous stop among Document::differences.
    std::optional<Frame> difference(bool next) const;
    /// The frame that was read last, which may lag behind frame(). Null until one is.
    const FrameViewPtr& view() const { return view_; }
    /// Whether the panels show all that was asked for.
    bool settled() const { return !loader_.busy() && !reader_.busy(); }

    const ViewRequest& request() const { return request_; }
    void set_differences_only(bool on);
    void set_search(const QString& text);
    void set_over_time(std::optional<std::size_t> track);
    void set_scene_source(SceneSource source);
    /// Remembers that the user opened or closed a row.
    void set_row_open(const std::string& path, bool open) { request_.tree.opened[path] = open; }

    const std::string& selected() const { return request_.tree.selected; }
    void select(const std::string& path);
    /// Selects a field and makes the tree show it.
    void reveal(const std::string& path);

    Worker& loader() { return loader_; }

Q_SIGNALS:
    /// `other_files` is false after a reload, new rules, a replay or a diagnosis.
    void document_changed(bool other_files);
    void frame_changed();
    void view_changed();
    void selection_changed();
    /// The next view will have the selected field's row.
    void revealing();
    /// A panel wants this source line shown.
    void site_chosen(const detail::Site& site);
    /// A diagnosis has named the cause.
    void cause_named();
    /// A remark for the status bar.
    void remarked(const QString& text);
    void failed(const QString& message);

private:
    void adopt(DocumentPtr document, Frame frame, bool other_files);
    void reveal_first_difference();
    void refresh();

    DocumentPtr document_;
    ViewRequest request_;
    FrameViewPtr view_;
    HeldStatePtr agreed_;
    Worker loader_;
    Worker reader_;
};

}  // namespace forkpoint::gui
