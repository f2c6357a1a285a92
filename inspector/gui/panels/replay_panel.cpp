#include "inspector/gui/panels/replay_panel.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/intake/builds.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QSpinBox>
#include <QToolButton>

#include "inspector/diagnosis/diagnosis.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/widgets.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/run/commands.hpp"

namespace forkpoint::gui {

ReplayPanel::ReplayPanel(Workspace& workspace)
    : workspace_(workspace),
      command_(new QLineEdit(QSettings().value("game").toString())),
      track_(new QComboBox),
      own_command_(new QLineEdit),
      mode_(new QComboBox),
      time_limit_(new QSpinBox),
      outcome_(plain_label("replay_outcome")) {
    outcome_->setAlignment(Qt::AlignTop);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(make_form());
    layout->addWidget(make_buttons());
    layout->addWidget(outcome_, 1);
    connect(&runner_, &Worker::failed, outcome_, &QLabel::setText);
    connect(&runner_, &Worker::progressed, outcome_, &QLabel::setText);
    connect(&runner_, &Worker::cancelled, this, [this] { outcome_->setText("Cancelled."); });
    connect(&workspace, &Workspace::document_changed, this, &ReplayPanel::show_document);
}

void ReplayPanel::set_command(const QString& command) {
    command_->setText(command);
}

void ReplayPanel::replay() {
    const auto chosen = games();
    if (!chosen) return;
    runner_.submit([this, chosen, document = workspace_.document(), mode = mode_->currentIndex(),
                    mode_name = mode_->currentText().toStdString(),
                    of = static_cast<std::size_t>(track_->currentIndex())](const formats::Progress& progress) {
        const formats::Tracks tracks = document->tracks_from_files();
        auto result = analysis::replay(tracks, of, *chosen, {.mode = static_cast<formats::ReplayMode>(mode)},
                                       {.progress = progress, .diff = document->sources.rules});
        result.track.rename(tracks[of].name() + " " + mode_name);
        const QString outcome = "The " + shown(mode_name) + " replay " +
                                (result.comparison.diverged ? "does not reproduce " : "reproduces ") +
                                document->facts[of].name + ". " + shown(result.comparison.headline);
        return [this, outcome, parting = result.comparison.first_diverging_frame,
                next = with_replay(*document, of, std::move(result.track), result.comparison)] {
            workspace_.replace(next, parting.value_or(workspace_.frame()));
            outcome_->setText(outcome);
        };
    });
}

void ReplayPanel::diagnose() {
    const auto chosen = games();
    if (!chosen) return;
    runner_.submit([this, chosen, document = workspace_.document()](const formats::Progress& progress) {
        formats::Tracks tracks = document->tracks_from_files();
        auto comparison = analysis::diagnose(tracks, *chosen, document->sources.options(progress));
        QStringList outcome{"Tried " +
                            shown(analysis::counted(std::ssize(comparison.verdict.experiments), "experiment")) + "."};
        if (comparison.diverged)
            outcome[0] += " Cause: " + shown(name_of(comparison.verdict.cause)) + ". See Evidence.";
        for (const std::string& warning : comparison.warnings) outcome << shown_lines(warning);
        return [this, outcome, next = with_diagnosis(*document, std::move(tracks), std::move(comparison), *chosen)] {
            workspace_.replace(next, next->landing());
            outcome_->setText(outcome.join('\n'));
            if (next->comparison.verdict.cause != analysis::Cause::undetermined) Q_EMIT workspace_.cause_named();
        };
    });
}

QWidget* ReplayPanel::make_form() {
    command_->setObjectName("game");
    command_->setPlaceholderText("The game's program and arguments");
    auto* browse = new QToolButton;
    browse->setText("Browse…");
    connect(browse, &QToolButton::clicked, this, &ReplayPanel::choose_program);
    auto* program = new QHBoxLayout;
    program->addWidget(command_, 1);
    program->addWidget(browse);

    track_->setObjectName("replay_track");
    track_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    own_command_->setObjectName("own_game");
    own_command_->setPlaceholderText("Only if another build made it");
    connect(own_command_, &QLineEdit::textEdited, this,
            [this](const QString& text) { own_commands_[track_->currentIndex()] = text; });
    connect(track_, &QComboBox::currentIndexChanged, this, [this](int i) { own_command_->setText(own_commands_[i]); });
    // In the order of ReplayMode.
    for (const auto& [name, meaning] : {std::pair{"straight", "From the start, on confirmed inputs, with no rollbacks"},
                                        {"guessed", "On the inputs that the final passes used"},
                                        {"as-played", "With the recorded saves, loads and passes"},
                                        {"cold", "From the state adopted at a join or resync"}}) {
        mode_->addItem(name);
        mode_->setItemData(mode_->count() - 1, meaning, Qt::ToolTipRole);
    }
    mode_->setObjectName("replay_mode");
    time_limit_->setRange(1, 86'400);
    time_limit_->setValue(static_cast<int>(analysis::Games().time_limit.count()));
    time_limit_->setSuffix(" s a run");

    auto* form = new QWidget;
    auto* rows = new QFormLayout(form);
    rows->setContentsMargins({});
    rows->addRow("Game", program);
    rows->addRow("Track", track_);
    rows->addRow("Game for this track", own_command_);
    rows->addRow("Replay mode", mode_);
    rows->addRow("Time limit", time_limit_);
    connect(&runner_, &Worker::busy_changed, form, &QWidget::setDisabled);
    return form;
}

QWidget* ReplayPanel::make_buttons() {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    const auto add = [&](const QString& name, const QString& text, bool while_running,
                         const std::function<void()>& act) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        button->setDisabled(while_running);
        connect(button, &QPushButton::clicked, this, act);
        connect(&runner_, &Worker::busy_changed, button, [=](bool busy) { button->setEnabled(busy == while_running); });
        layout->addWidget(button);
    };
    add("run_diagnosis", "Diagnose", false, [this] { diagnose(); });
    add("run_replay", "Replay Track", false, [this] { replay(); });
    add("cancel_run", "Cancel", true, [this] { runner_.cancel(); });
    layout->addStretch();
    return row;
}

void ReplayPanel::choose_program() {
    auto* dialog = new QFileDialog(this, "The Game's Program");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) {
        set_command(QString::fromStdString(analysis::join_command({file.toStdString()})));
    });
    dialog->open();
}

void ReplayPanel::show_document(bool other_files) {
    // A run would otherwise bring back the document that it started from.
    runner_.cancel();
    if (other_files) {
        own_commands_.clear();
        outcome_->setText(
            "Diagnose runs the experiments that name the cause. Replay Track re-simulates one track and "
            "adds the result to the comparison.");
    }
    const Document& document = *workspace_.document();
    for (std::size_t i = 0; builds_ && other_files && i < document.from_files; ++i) {
        const std::string program = formats::path_text(builds_->program_for(document.tracks()[i].info()));
        if (!program.empty())
            own_commands_[static_cast<int>(i)] = QString::fromStdString(analysis::join_command({program}));
    }
    const int chosen = other_files ? 0 : track_->currentIndex();
    track_->clear();
    for (std::size_t i = 0; i < document.from_files; ++i) track_->addItem(document.facts[i].name);
    track_->setCurrentIndex(std::min(chosen, track_->count() - 1));
}

std::optional<analysis::Games> ReplayPanel::games() {
    analysis::Games games{
        analysis::split_command(command_->text().toStdString()), {}, std::chrono::seconds(time_limit_->value())};
    const Document& document = *workspace_.document();
    for (const auto& [track, command] : own_commands_) {
        std::vector<std::string> words = analysis::split_command(command.toStdString());
        if (track < 0 || track >= track_->count() || words.empty()) continue;
        games.by_track[document.facts[track].raw_name] = std::move(words);
    }
    if (games.command.empty() && games.by_track.empty()) {
        outcome_->setText("First name the game's program: the build that made the recording, with replay enabled.");
        command_->setFocus();
        return std::nullopt;
    }
    QSettings().setValue("game", command_->text());
    outcome_->setText("Starting the game…");
    return games;
}

}  // namespace forkpoint::gui
