#pragma once

#include <QMainWindow>

#include "inspector/gui/data/workspace.hpp"

class QLabel;
class QStackedWidget;

namespace forkpoint::analysis {
class Builds;
struct ReportContext;
}  // namespace forkpoint::analysis

namespace forkpoint::gui {

class DockArea;
class TriagePage;

/// The inspector's window: menus, the verdict and the panels, or the start page while nothing is open.
class MainWindow : public QMainWindow {
public:
    MainWindow();
    ~MainWindow() override;

    Workspace& workspace() { return workspace_; }
    /// Opens the files, or if they are the folder that `forkpoint triage` wrote, its list.
    void open(const Sources& sources, std::optional<Frame> frame = {});
    void set_source_folder(const QString& folder);
    /// How files that the user picks are read and compared, and the project file that says so, if any.
    void set_defaults(Sources sources, const QString& project);
    void set_game(const QString& command);
    void set_builds(const analysis::Builds& builds);
    /// Whether any work is still under way in the background.
    bool busy() const;

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QAction* add_command(QMenu* menu, const QString& name, const QString& text, const QString& keys,
                         const std::function<void()>& act);
    void add_file_menu();
    void add_go_menu();
    void add_analyse_menu();
    void add_view_menu();
    void add_help_menu();
    /// Shows a worker's progress in the status bar, with a button to cancel it.
    void watch(Worker& worker, const QString& name);
    void choose_files(bool add_to_open);
    /// Shows the Open dialog.
    void open_logs(const Sources& sources);
    void choose_triage();
    void show_page(QWidget* page);
    analysis::ReportContext report_context(const Document& document) const;
    void copy_verdict();
    void show_line();
    void export_file(bool cut_down);
    void write_export(const DocumentPtr& document, const QString& file, bool cut_down, bool overwrite);
    void show_document();
    void show_failure(const QString& message);

    Workspace workspace_;
    Worker exporter_;
    Sources defaults_;
    QString project_;
    QStackedWidget* pages_;
    QWidget* work_page_;
    TriagePage* triage_;
    DockArea* docks_;
    QLabel* overview_;
    QToolBar* transport_ = nullptr;
    /// What makes no sense on the start page.
    QList<QAction*> needing_document_;
};

}  // namespace forkpoint::gui
