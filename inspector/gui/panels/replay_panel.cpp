#include "inspector/gui/panels/replay_panel.hpp"

#include <QBoxLayout>
#include <QLabel>
#include <QToolButton>

#include "inspector/gui/panels/game_form.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {

ReplayPanel::ReplayPanel(Workspace& workspace)
    : workspace_(workspace),
      form_(new GameForm(workspace)),
      outcome_(plain_label("replay_outcome")),
      open_(tool_button("open_result", {}, {},
                        [this] {
                            const Sources& now = workspace_.document()->sources;
                            workspace_.open({.files = {written_}, .rules = now.rules, .games = now.games});
                        })),
      checks_(new RowsView("checks", 2)) {
    outcome_->setAlignment(Qt::AlignTop);
    checks_->keep_text_whole();
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(form_);
    layout->addWidget(make_buttons());
    layout->addWidget(outcome_);
    add_controls(layout, {open_});
    layout->addWidget(checks_);
    layout->addStretch();

    connect(&runner_, &Worker::busy_changed, form_, &QWidget::setDisabled);
    connect(&runner_, &Worker::failed, this, [this](const QString& message) {
        show_result({message});
        Q_EMIT wants_attention();
    });
    connect(&runner_, &Worker::progressed, outcome_, &QLabel::setText);
    connect(&runner_, &Worker::cancelled, this, [this] { show_result({"Cancelled."}); });
    connect(&workspace, &Workspace::document_changed, this, [this](bool other_files) {
        // A run would otherwise bring back the document that it started from.
        runner_.cancel();
        if (!other_files) return;
        show_result(
            {"Diagnose runs the experiments that name the cause. Replay Track adds a re-simulation to the "
             "comparison. Verify holds a build against itself, to prove a fix. Shrink cuts the match down to a "
             "regression test."});
    });
    connect(&workspace, &Workspace::writers_wanted, this, [this](std::size_t track) {
        run([track, frame = workspace_.frame(), path = workspace_.selected()](const GameJob& job) {
            return find_writers(job, track, frame, path);
        });
    });
    connect(&workspace, &Workspace::experiment_wanted, this, [this](std::size_t experiment) {
        run([experiment](const GameJob& job) { return replay_experiment(job, experiment); });
    });
    connect(&workspace, &Workspace::pass_wanted, this, [this](PassOfTrack pass) {
        run([pass, frame = workspace_.view()->frame](const GameJob& job) {
            return replay_discarded(job, pass, frame);
        });
    });
}

void ReplayPanel::diagnose() {
    run(diagnose_match);
}

void ReplayPanel::verify() {
    const QString file = failures_.filePath(QString("verify-%1.fprec").arg(++verifications_));
    run([file](const GameJob& job) { return verify_build(job, file); });
}

void ReplayPanel::shrink() {
    const QString suggestion = QFileInfo(workspace_.document()->sources.files.front()).dir().filePath("bug.fprec");
    ask_where_to_write(this, "Shrink to a Regression Test", suggestion, "Recording (*.fprec)",
                       [this](const QString& file, bool overwrite) {
                           run([=](const GameJob& job) { return shrink_match(job, file, overwrite); });
                       });
}

QWidget* ReplayPanel::make_buttons() {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    const auto add = [&](const QString& name, const QString& text, bool while_running,
                         const std::function<void()>& act) {
        QToolButton* button = tool_button(name, text, {}, act);
        button->setDisabled(while_running);
        connect(&runner_, &Worker::busy_changed, button, [=](bool busy) { button->setEnabled(busy == while_running); });
        layout->addWidget(button);
    };
    add("run_diagnosis", "Diagnose", false, [this] { diagnose(); });
    add("run_replay", "Replay Track", false, [this] {
        run([track = form_->track(), mode = form_->mode()](const GameJob& job) {
            return replay_track(job, track, mode);
        });
    });
    add("run_verify", "Verify", false, [this] { verify(); });
    add("run_shrink", "Shrink…", false, [this] { shrink(); });
    add("cancel_run", "Cancel", true, [this] { runner_.cancel(); });
    layout->addStretch();
    return row;
}

void ReplayPanel::run(std::function<GameResult(const GameJob&)> job) {
    const std::optional<analysis::Games> games = form_->games();
    if (!games) {
        show_result({"First name the game's program: the build that made the recording, with replay enabled."});
        return Q_EMIT wants_attention();
    }
    show_result({"Starting the game…"});
    runner_.submit(
        [this, job = std::move(job), games, document = workspace_.document()](const formats::Progress& progress) {
            return [this, result = job({workspace_, document, *games, progress})] {
                result.deliver ? result.deliver() : Q_EMIT wants_attention();
                show_result(result);
            };
        });
}

void ReplayPanel::show_result(const GameResult& result) {
    const auto checks = static_cast<int>(result.checks.rows.size());
    outcome_->setText(result.outcome);
    written_ = result.file;
    open_->setProperty("text", checks > 0 ? "Open the Runs That Disagree" : "Open It");
    open_->setVisible(!written_.isEmpty());
    checks_->forget_widths();
    checks_->set_rows(result.checks);
    checks_->setFixedHeight((checks + 3) * checks_->row_height());
    checks_->setVisible(checks > 0);
}

}  // namespace forkpoint::gui
