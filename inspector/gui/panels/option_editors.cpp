#include "inspector/gui/panels/option_editors.hpp"

#include <QBoxLayout>
#include <QCheckBox>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {
namespace {

template <class Edit>
Edit* add_field(QWidget* editor, const QString& name, const QString& title, const QString& example,
                const std::function<void()>& changed) {
    auto* edit = new Edit;
    edit->setObjectName(name);
    edit->setAccessibleName(title);
    edit->setFont(code_font());
    edit->setPlaceholderText(example);
    if constexpr (std::is_same_v<Edit, QPlainTextEdit>) {
        edit->setTabChangesFocus(true);
        edit->setMinimumHeight(2 * edit->fontMetrics().height() + 12);
        edit->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
    }
    auto* layout = editor->layout() ? qobject_cast<QBoxLayout*>(editor->layout()) : new QVBoxLayout(editor);
    layout->addWidget(plain_label({}, title));
    layout->addWidget(edit, std::is_same_v<Edit, QPlainTextEdit> ? 1 : 0);
    if (changed) QObject::connect(edit, &Edit::textChanged, editor, changed);
    return edit;
}

void show_entries(QPlainTextEdit* edit, const std::vector<std::string>& entries) {
    edit->clear();
    for (const std::string& entry : entries) edit->appendPlainText(QString::fromStdString(entry));
}

/// A pattern may end in a space that matters.
std::vector<std::string> entries_of(const QPlainTextEdit* edit, bool keeps_spaces = false) {
    std::vector<std::string> entries;
    for (const QString& line : edit->toPlainText().split('\n')) {
        if (!line.trimmed().isEmpty()) entries.push_back((keeps_spaces ? line : line.trimmed()).toStdString());
    }
    return entries;
}

}  // namespace

RulesEditor::RulesEditor(const std::function<void()>& changed)
    : ignore_(add_field<QPlainTextEdit>(this, "ignore", "Fields to ignore, with all below them:", "units[*].sprite",
                                        changed)),
      unordered_(add_field<QPlainTextEdit>(this, "unordered", "Lists whose order means nothing:", "bullets", changed)),
      keys_(add_field<QPlainTextEdit>(this, "keys", "Members to match elements by, before \"id\":", "uid", changed)) {
    layout()->addWidget(plain_label({}, "One entry a line. In a path, * is the only wildcard."));
}

void RulesEditor::show_rules(const detail::DiffOptions& rules) {
    show_entries(ignore_, rules.ignore);
    show_entries(unordered_, rules.unordered);
    show_entries(keys_, rules.keys);
}

detail::DiffOptions RulesEditor::rules() const {
    return {entries_of(ignore_), entries_of(unordered_), entries_of(keys_)};
}

ReadingEditor::ReadingEditor(const std::function<void()>& changed)
    : frame_regex_(add_field<QLineEdit>(
          this, "frame_regex", "Text: a line that begins a frame, with its number in a group:", R"(such as tick (\d+))",
          changed)),
      strip_regexes_(add_field<QPlainTextEdit>(
          this, "strip_regexes", "Text: what to remove from each line, a pattern a line:", R"(such as ^\[[\d:.]+\] )",
          changed)),
      no_rollbacks_(new QCheckBox("Text: nothing was re-simulated")) {
    no_rollbacks_->setObjectName("no_rollbacks");
    layout()->addWidget(no_rollbacks_);
    connect(no_rollbacks_, &QCheckBox::toggled, this, changed);
    line_prefix_ =
        add_field<QLineEdit>(this, "line_prefix", "JSON: the text that comes before it in a line:", "none", changed);
    frame_path_ =
        add_field<QLineEdit>(this, "frame_path", "JSON and CSV: where the frame number is:", "frame", changed);
    state_path_ = add_field<QLineEdit>(this, "state_path", "JSON: where the state is:", "state", changed);
}

void ReadingEditor::show_options(const formats::OpenOptions& options) {
    const formats::OpenOptions usual;
    frame_regex_->setText(QString::fromStdString(options.frame_regex));
    show_entries(strip_regexes_, options.strip_regexes);
    no_rollbacks_->setChecked(options.no_rollbacks);
    line_prefix_->setText(QString::fromStdString(options.line_prefix));
    frame_path_->setText(QString::fromStdString(options.frame_path == usual.frame_path ? "" : options.frame_path));
    state_path_->setText(QString::fromStdString(options.state_path == usual.state_path ? "" : options.state_path));
}

formats::OpenOptions ReadingEditor::options() const {
    formats::OpenOptions options{.line_prefix = line_prefix_->text().toStdString(),
                                 .frame_regex = frame_regex_->text().toStdString(),
                                 .strip_regexes = entries_of(strip_regexes_, true),
                                 .no_rollbacks = no_rollbacks_->isChecked()};
    if (const QString path = frame_path_->text().trimmed(); !path.isEmpty()) options.frame_path = path.toStdString();
    if (const QString path = state_path_->text().trimmed(); !path.isEmpty()) options.state_path = path.toStdString();
    return options;
}

}  // namespace forkpoint::gui
