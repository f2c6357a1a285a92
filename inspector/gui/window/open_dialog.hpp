#pragma once

#include <QDialog>
#include <QTimer>

#include "inspector/gui/data/preview.hpp"
#include "inspector/gui/data/worker.hpp"

class QBoxLayout;
class QLabel;
class QListWidget;
class QTreeWidget;

namespace forkpoint::gui {

class ReadingEditor;
class RulesEditor;

/// For a file dialog.
inline constexpr const char* input_filter =
    "Recordings and logs (*.fprec *.jsonl *.ndjson *.json *.log *.txt *.csv *.tsv *.gz *.zip *.7z *.tgz);;All files "
    "(*)";

/// Sets which logs are opened and how they are read, and shows the frames that this finds.
class OpenDialog : public QDialog {
public:
    /// `project` is the file that the options came from, and may be empty.
    OpenDialog(Sources sources, QString project, QWidget* parent);

    Sources sources() const;
    const QString& project() const { return project_; }
    /// Whether the preview is behind the fields.
    bool busy() const { return pause_.isActive() || worker_.busy(); }

private:
    QPushButton* add_button(QBoxLayout* row, const QString& name, const QString& text,
                            const std::function<void()>& act);
    QBoxLayout* make_choices();
    QBoxLayout* make_preview();
    void add_paths(bool folder);
    void choose_project(bool to_save);
    void use_project(const QString& file, bool to_save);
    void use_suggestions();
    void refresh();
    void show_preview(Preview preview);

    Sources sources_;
    QString project_;
    Preview preview_;
    QListWidget* files_;
    ReadingEditor* reading_;
    RulesEditor* rules_;
    QTreeWidget* frames_;
    QLabel* result_;
    QLabel* warnings_;
    QLabel* project_label_;
    QPushButton* suggest_ = nullptr;
    QPushButton* open_ = nullptr;
    QTimer pause_;
    Worker worker_;
};

}  // namespace forkpoint::gui
