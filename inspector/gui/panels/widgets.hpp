#pragma once

// Small pieces that several panels use.

#include <QTreeView>

#include "inspector/gui/data/rows.hpp"

class QBoxLayout;
class QLabel;

namespace forkpoint::gui {

class RowsModel;

/// A label that wraps, can be copied from, and never reads its text as markup.
QLabel* plain_label(const QString& name, const QString& text = {});

/// Stacks a panel's parts with the margins that all panels share.
QBoxLayout* panel_layout(QWidget* panel);

/// Puts a row of controls into a panel. `stretching` takes the spare width; if it is null, the end of the row does.
void add_controls(QBoxLayout* panel, std::initializer_list<QWidget*> controls, QWidget* stretching = nullptr);

/// Draws a sentence in the middle of a widget that has nothing else to show.
void paint_placeholder(QWidget* widget, const QString& text);

/// A tree or table in the panels' style. Its selection keeps a cell's colour, as red has a meaning.
class PanelView : public QTreeView {
public:
    explicit PanelView(const QString& name);
    /// Shown while there are no rows.
    void set_placeholder(const QString& text);
    QSize minimumSizeHint() const override { return {120, 48}; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QString placeholder_;
};

/// Shows Rows. The first `fitted` columns are as wide as their content, and the others share the rest.
class RowsView : public PanelView {
public:
    RowsView(const QString& name, int fitted);
    void set_rows(Rows rows);
    /// Calls `listener` with the source line of each cell that the user moves to, where it has one.
    void on_site_chosen(std::function<void(const detail::Site&)> listener);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void show_focus();

    RowsModel* model_;
    int fitted_;
    std::optional<int> focus_;
};

}  // namespace forkpoint::gui
