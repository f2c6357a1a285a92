#include "inspector/gui/panels/game_form.hpp"

#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QSettings>
#include <QSpinBox>
#include <QToolButton>

#include "formats/base/path_text.hpp"
#include "inspector/gui/data/workspace.hpp"

namespace forkpoint::gui {

GameForm::GameForm(Workspace& workspace)
    : workspace_(workspace),
      command_(new QLineEdit(QSettings().value("game").toString())),
      track_(new QComboBox),
      own_command_(new QLineEdit),
      mode_(new QComboBox),
      time_limit_(new QSpinBox) {
    command_->setObjectName("game");
    command_->setPlaceholderText("The game's program and arguments");
    auto* browse = new QToolButton;
    browse->setText("Browse…");
    connect(browse, &QToolButton::clicked, this, &GameForm::choose_program);
    auto* program = new QHBoxLayout;
    program->addWidget(command_, 1);
    program->addWidget(browse);

    track_->setObjectName("replay_track");
    track_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    own_command_->setObjectName("own_game");
    own_command_->setPlaceholderText("Only if another build made it");
    connect(own_command_, &QLineEdit::textEdited, this,
            [this](const QString& text) { own_commands_[track_->currentText()] = text; });
    connect(track_, &QComboBox::currentTextChanged, this,
            [this](const QString& track) { own_command_->setText(own_command_of(track)); });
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

    auto* rows = new QFormLayout(this);
    rows->setContentsMargins({});
    rows->addRow("Game", program);
    rows->addRow("Track", track_);
    rows->addRow("Game for this track", own_command_);
    rows->addRow("Replay mode", mode_);
    rows->addRow("Time limit", time_limit_);
    connect(&workspace, &Workspace::document_changed, this, &GameForm::show_document);
}

void GameForm::set_command(const QString& command) {
    command_->setText(command);
}

std::size_t GameForm::track() const {
    return static_cast<std::size_t>(track_->currentIndex());
}

formats::ReplayMode GameForm::mode() const {
    return static_cast<formats::ReplayMode>(mode_->currentIndex());
}

QString GameForm::own_command_of(const QString& track) const {
    return own_commands_.contains(track) ? own_commands_.at(track) : QString();
}

void GameForm::choose_program() {
    auto* dialog = new QFileDialog(this, "The Game's Program");
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) {
        set_command(QString::fromStdString(analysis::join_command({file.toStdString()})));
    });
    dialog->open();
}

void GameForm::show_document(bool other_files) {
    if (other_files) own_commands_.clear();
    const Document& document = *workspace_.document();
    for (std::size_t i = 0; builds_ && i < document.from_files; ++i) {
        const std::string program = formats::path_text(builds_->program_for(document.facts[i].info));
        if (!program.empty())
            own_commands_.emplace(document.facts[i].name, QString::fromStdString(analysis::join_command({program})));
    }
    const int chosen = other_files ? 0 : track_->currentIndex();
    track_->clear();
    for (std::size_t i = 0; i < document.from_files; ++i) track_->addItem(document.facts[i].name);
    track_->setCurrentIndex(std::min(chosen, track_->count() - 1));
}

std::optional<analysis::Games> GameForm::games() {
    analysis::Games games{
        analysis::split_command(command_->text().toStdString()), {}, std::chrono::seconds(time_limit_->value())};
    const Document& document = *workspace_.document();
    for (const TrackFacts& track : std::span(document.facts).first(document.from_files)) {
        std::vector<std::string> words = analysis::split_command(own_command_of(track.name).toStdString());
        if (!words.empty()) games.by_track[track.raw_name] = std::move(words);
    }
    if (games.command.empty() && games.by_track.empty()) {
        command_->setFocus();
        return std::nullopt;
    }
    QSettings().setValue("game", command_->text());
    return games;
}

}  // namespace forkpoint::gui
