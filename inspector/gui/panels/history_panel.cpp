#include "inspector/gui/panels/history_panel.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/history_plot.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {
namespace {

QString history_title(const FieldHistory& history) {
    QString title = shown(history.path);
    if (history.heights == FieldHistory::Heights::length) title += ", its length";
    if (history.heights == FieldHistory::Heights::ordinal) title += ", values numbered";
    return history.stride > 1 ? title + ", 1 frame in " + QString::number(history.stride) : title;
}

}  // namespace

HistoryPanel::HistoryPanel(Workspace& workspace)
    : workspace_(workspace),
      title_(plain_label("history_title")),
      span_(new QComboBox),
      curves_(new QComboBox),
      plot_(new HistoryPlot(workspace)) {
    title_->setWordWrap(false);
    span_->setObjectName("history_span");
    span_->setToolTip("How many frames to plot");
    span_->addItem("200 frames", 200);
    span_->addItem("2,000 frames", 2000);
    span_->addItem("All frames", 0);
    connect(span_, &QComboBox::activated, this, &HistoryPanel::read);
    curves_->setObjectName("history_curves");
    curves_->setToolTip("What to plot. A difference is that of the first track and each other.");
    curves_->addItems({"Values", "Difference", "Log difference"});
    connect(curves_, &QComboBox::activated, this, &HistoryPanel::show_history);
    const auto button = [this](const QString& name, const QString& text, void (HistoryPanel::*go)()) {
        auto* made = new QToolButton;
        made->setObjectName(name);
        made->setText(text);
        connect(made, &QToolButton::clicked, this, go);
        connect(&workspace_, &Workspace::selection_changed, made,
                [this, made] { made->setEnabled(!workspace_.selected().empty()); });
        return made;
    };
    QBoxLayout* layout = panel_layout(this);
    add_controls(layout, {title_, curves_}, title_);
    layout->addWidget(plot_, 1);
    add_controls(layout,
                 {button("previous_change_button", "Previous Change", &HistoryPanel::go_to_previous_change),
                  button("field_divergence_button", "First Divergence", &HistoryPanel::go_to_first_divergence), span_});

    // While the user scrubs, the cores are better spent on the frames.
    delay_.setSingleShot(true);
    delay_.setInterval(150);
    connect(&delay_, &QTimer::timeout, this, &HistoryPanel::read);
    connect(&reader_, &Worker::failed, plot_, &HistoryPlot::set_message);
    connect(&searcher_, &Worker::failed, &workspace, &Workspace::failed);
    connect(&workspace, &Workspace::document_changed, this, &HistoryPanel::start_over);
    connect(&workspace, &Workspace::selection_changed, this, &HistoryPanel::start_over);
    connect(&workspace, &Workspace::frame_changed, this, &HistoryPanel::follow_frame);
}

void HistoryPanel::go_to_previous_change() {
    jump([frame = workspace_.frame()](auto& document, auto& path,
                                      auto& progress) { return find_previous_change(document, path, frame, progress); },
         " does not change before this frame.");
}

void HistoryPanel::go_to_first_divergence() {
    jump(find_first_divergence, " differs in no stored state.");
}

void HistoryPanel::showEvent(QShowEvent* /*event*/) {
    if (workspace_.document()) follow_frame();
}

void HistoryPanel::jump(Search search, const QString& if_none) {
    if (workspace_.selected().empty()) return Q_EMIT workspace_.remarked("Select a field first.");
    searcher_.submit([this, search = std::move(search), if_none, document = workspace_.document(),
                      path = workspace_.selected()](const formats::Progress& progress) {
        return [this, if_none, path, found = search(*document, path, progress)] {
            found ? workspace_.set_frame(*found) : Q_EMIT workspace_.remarked(shown(path) + if_none);
        };
    });
}

void HistoryPanel::start_over() {
    reader_.cancel();
    searcher_.cancel();
    wanted_.reset();
    history_.reset();
    title_->setText(shown(workspace_.selected()));
    plot_->set_message(workspace_.selected().empty() ? "Select a field in the state to plot it." : "Reading…");
    follow_frame();
}

void HistoryPanel::follow_frame() {
    if (wanted_ && wanted_->contains(workspace_.frame())) return;
    reader_.cancel();
    wanted_.reset();
    if (!delay_.isActive()) delay_.start();
}

void HistoryPanel::show_history() {
    if (!history_) return;
    const std::vector<TrackFacts>& tracks = workspace_.document()->facts;
    const int curves = curves_->currentIndex();
    if (curves > 0 && tracks.size() < 2) return plot_->set_message("There is no other track to subtract.");
    const QString difference = tracks[0].name + " − " + (tracks.size() == 2 ? tracks[1].name : "each other");
    title_->setText(history_title(*history_) + (curves == 0   ? ""
                                                : curves == 1 ? ": " + difference
                                                              : ": |" + difference + "|"));
    plot_->set_history(curves == 0 ? *history_ : as_differences(*history_, curves == 2));
}

void HistoryPanel::read() {
    if (!isVisible() || workspace_.selected().empty()) return;
    const DocumentPtr document = workspace_.document();
    FrameRange range = document->extent;
    if (const Frame span = span_->currentData().toLongLong(); span > 0 && span < range.last - range.first) {
        range.first = std::clamp(workspace_.frame() - span / 2, range.first, range.last - span);
        range.last = range.first + span;
    }
    wanted_ = range;
    reader_.submit([this, document, range, path = workspace_.selected()](const formats::Progress& progress) {
        return [this, history = read_field_history(*document, path, range, progress)] {
            history_ = history;
            show_history();
        };
    });
}

}  // namespace forkpoint::gui
