#pragma once

// Small pieces that several panels use.

#include <QTimer>
#include <QTreeView>

#include "inspector/gui/data/rows.hpp"

class QBoxLayout;
class QLabel;
class QToolButton;

namespace forkpoint::gui {

class RowsModel;

/// A label that wraps, can be copied from, and never reads its text as markup.
QLabel* plain_label(const QString& name, const QString& text = {});

QToolButton* tool_button(const QString& name, const QString& text, const QString& tip,
                         const std::function<void()>& act);

void ask_for_folder(QWidget* parent, const QString& title, const QString& start,
                    const std::function<void(const QString&)>& take);

/// Asks where to write a file, and whether one that exists may be replaced. `write` gets the name and that answer.
void ask_where_to_write(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                        const std::function<void(const QString&, bool overwrite)>& write);

/// One line of plain text that changes on every step. A bare QLabel would have the whole window laid out each time.
class SteadyLabel : public QWidget {
public:
    explicit SteadyLabel(const QString& name);
    void set_text(const QString& text);
    QSize sizeHint() const override { return {40, fontMetrics().height() + 6}; }

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    QLabel* label_;
};

/// Stacks a panel's parts with the margins that all panels share.
QBoxLayout* panel_layout(QWidget* panel);

/// Puts a row of controls into a panel. `stretching` takes the spare width; if it is null, the end of the row does.
void add_controls(QBoxLayout* panel, std::initializer_list<QWidget*> controls, QWidget* stretching = nullptr);

/// Draws a sentence in the middle of a widget that has nothing else to show.
void paint_placeholder(QWidget* widget, const QString& text);

/// A tree or table in the panels' style. Its columns share the width by what they hold, until the user drags one.
class PanelView : public QTreeView {
public:
    /// The first `tight` columns name the row. They are served first, and take no more than they need.
    PanelView(const QString& name, int tight);
    /// Shown while there are no rows.
    void set_placeholder(const QString& text);
    /// Scrolls sideways in place of cutting text short.
    void keep_text_whole() { keeps_text_whole_ = true; }
    /// Call it when the rows have changed. Columns only widen, so that they stay put from frame to frame.
    void fit_columns();
    /// Lets the next fit start afresh.
    void forget_widths() { wanted_.clear(); }
    int row_height() const;
    QSize minimumSizeHint() const override { return {120, 48}; }

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void measure_columns();
    void share_width();

    QString placeholder_;
    int tight_;
    bool keeps_text_whole_ = false;
    bool sized_by_user_ = false;
    std::vector<int> wanted_;
    /// Measuring text is too slow to do on every step.
    QTimer pause_;
};

/// Shows Rows.
class RowsView : public PanelView {
public:
    RowsView(const QString& name, int tight);
    void set_rows(Rows rows);
    /// Calls `listener` with the source line of each cell that the user moves to, where it has one.
    void on_site_chosen(std::function<void(const detail::Site&)> listener);
    /// The same for each cell that the user moves to, and for each that is double-clicked or entered.
    void on_chosen(std::function<void(const Cell&)> listener);
    void on_activated(std::function<void(const Cell&)> listener);
    /// Null if there is none.
    const Cell* current_cell() const;
    /// Makes the first row with such a cell the current one, and tells no listener.
    void select_quietly(const std::function<bool(const Cell&)>& is_wanted);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void show_focus();

    RowsModel* model_;
    std::optional<int> focus_;
    bool quiet_ = false;
};

}  // namespace forkpoint::gui
