#pragma once

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace forkpoint::gui {

class PanelView;
class RowsView;
class StateModel;
class SteadyLabel;
class Workspace;

/// The tracks' states side by side.
class StatePanel : public QWidget {
public:
    explicit StatePanel(Workspace& workspace);
    void start_search();
    /// About the selected field, on the track whose column was clicked, or else on the suspect.
    void ask_who_wrote();

private:
    void add_toolbar();
    void add_row_actions();
    void ignore_field(bool in_every_element);
    void show_document();
    void show_view();
    void show_values();

    Workspace& workspace_;
    StateModel* model_;
    PanelView* tree_;
    /// The selected field's values, one above the other and with the whole width to themselves.
    RowsView* values_;
    QLineEdit* search_;
    QCheckBox* differences_only_;
    QComboBox* against_;
    SteadyLabel* summary_;
    /// True while the tree is changed by the program, and not by the user.
    bool updating_ = false;
    bool scroll_to_selection_ = false;
};

}  // namespace forkpoint::gui
