#pragma once

// The fields in which dialogs take how logs are read and compared.

#include <QWidget>
#include <functional>

#include "core/state/diff.hpp"
#include "formats/import/open_options.hpp"

class QCheckBox;
class QLineEdit;
class QPlainTextEdit;

namespace forkpoint::gui {

class RulesEditor : public QWidget {
public:
    /// `changed` is called on each edit, and may be empty.
    explicit RulesEditor(const std::function<void()>& changed = {});
    void show_rules(const detail::DiffOptions& rules);
    detail::DiffOptions rules() const;

private:
    QPlainTextEdit* ignore_;
    QPlainTextEdit* unordered_;
    QPlainTextEdit* keys_;
};

class ReadingEditor : public QWidget {
public:
    explicit ReadingEditor(const std::function<void()>& changed);
    void show_options(const formats::OpenOptions& options);
    formats::OpenOptions options() const;

private:
    QLineEdit* frame_regex_;
    QPlainTextEdit* strip_regexes_;
    QCheckBox* no_rollbacks_;
    QLineEdit* line_prefix_;
    QLineEdit* frame_path_;
    QLineEdit* state_path_;
};

}  // namespace forkpoint::gui
