#pragma once

#include "inspector/gui/data/blame.hpp"
#include "inspector/gui/data/frame_view.hpp"
#include "inspector/gui/data/worker.hpp"
#include "inspector/views/spread.hpp"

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
    void remove_track(std::size_t track);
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
    /// Whether the verdict of another desync, or the spread, is still being worked out.
    bool pondering() const { return judge_.busy() || spreader_.busy(); }

    const ViewRequest& request() const { return request_; }
    void set_differences_only(bool on);
    void set_search(const QString& text);
    void set_over_time(std::optional<std::size_t> track);
    void set_scene_source(SceneSource source);
    /// They must be well formed.
    void set_scene_settings(const analysis::SceneSettings& settings);
    /// Goes to its frame, and compares it with the final state until another frame or comparison is chosen.
    void show_discarded(const DiscardedState& discarded);
    /// Remembers that the user opened or closed a row.
    void set_row_open(const std::string& path, bool open) { request_.tree.opened[path] = open; }

    const std::string& selected() const { return request_.tree.selected; }
    void select(const std::string& path);
    /// Selects a field and makes the tree show it. Unless `quietly`, the tree is brought to the front.
    void reveal(const std::string& path, bool quietly = false);

    /// The verdict's, until the user asks who wrote a field.
    const Blame& blame() const { return blame_; }
    void show_blame(Blame blame);

    /// Of the current desync. Null until it has been read, which the first call begins.
    std::shared_ptr<const analysis::Spread> spread();

    Worker& loader() { return loader_; }

Q_SIGNALS:
    /// `other_files` is false after a reload, new rules, a replay or a diagnosis.
    void document_changed(bool other_files);
    /// After that, and when another desync has become the current one.
    void verdict_changed();
    void frame_changed();
    void spread_changed();
    /// `asked_for` is false if it only follows the verdict.
    void blame_changed(bool asked_for);
    void view_changed();
    void selection_changed();
    /// The next view will have the selected field's row.
    void revealing(bool quietly);
    /// A panel wants the game run. The first is about the selected field, and the last about the current frame.
    void writers_wanted(std::size_t track);
    void experiment_wanted(std::size_t experiment);
    void pass_wanted(forkpoint::gui::PassOfTrack pass);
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
    void follow_desync();
    void announce_verdict();
    void refresh();

    DocumentPtr document_;
    ViewRequest request_;
    FrameViewPtr view_;
    HeldStatePtr agreed_;
    Blame blame_;
    std::shared_ptr<const analysis::Spread> spread_;
    /// The desync that `judge_` works on.
    std::size_t judged_ = 0;
    Worker judge_;
    Worker spreader_;
    Worker loader_;
    Worker reader_;
};

}  // namespace forkpoint::gui
