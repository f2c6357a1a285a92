#include "tests/inspector/gui/window_fixture.hpp"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QComboBox>
#include <QDockWidget>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QSettings>
#include <QStatusBar>
#include <QTextBrowser>
#include <QTextDocumentFragment>
#include <QToolTip>
#include <QTreeView>
#include <nlohmann/json.hpp>

#include "inspector/gui/models/theme.hpp"

namespace forkpoint::test {
namespace {

void fail_on_warning(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    // These are about the offscreen platform and the account that runs the tests.
    if (message.startsWith("This plugin does not support") || message.startsWith("QStandardPaths")) return;
    if (type != QtDebugMsg && type != QtInfoMsg) ADD_FAILURE() << "Qt warns: " << message.toStdString();
}

class Application : public testing::Environment {
public:
    void SetUp() override {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        QApplication::setDesktopSettingsAware(false);
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        application_ = std::make_unique<QApplication>(argc_, argv_.data());
        QApplication::setOrganizationName("Forkpoint");
        QSettings::setDefaultFormat(QSettings::IniFormat);
        qInstallMessageHandler(fail_on_warning);
    }
    void TearDown() override { application_.reset(); }

private:
    std::string name_ = "gui_test";
    int argc_ = 1;
    std::array<char*, 2> argv_{name_.data(), nullptr};
    std::unique_ptr<QApplication> application_;
};

[[maybe_unused]] const auto* const application = testing::AddGlobalTestEnvironment(new Application);

std::string row_text(const QModelIndex& row) {
    QStringList cells;
    for (int column = 0; column < row.model()->columnCount(row.parent()); ++column) {
        cells << row.siblingAtColumn(column).data().toString();
    }
    return cells.join(" | ").toStdString();
}

}  // namespace

void Inspector::SetUp() {
    // The native format too, since that is where Qt's file dialog keeps its history.
    for (const auto format : {QSettings::IniFormat, QSettings::NativeFormat}) {
        QSettings::setPath(format, QSettings::UserScope, path("settings"));
    }
    gui::apply_theme(gui::Theme::light);
    restart();
}

void Inspector::TearDown() {
    EXPECT_EQ(dismiss_message(), "");
    window.reset();
}

void Inspector::restart() {
    if (window) window->close();
    window = std::make_unique<gui::MainWindow>();
    for (const QAbstractItemView* view : window->findChildren<QTreeView*>()) {
        if (view->inherits("QTreeWidget"))
            continue;  // its model is Qt's own, and dies in a way that the tester does not survive
        new QAbstractItemModelTester(view->model(), QAbstractItemModelTester::FailureReportingMode::Warning,
                                     view->model());
    }
    window->resize(1280, 720);
    window->show();
    settle();
}

QString Inspector::path(const QString& name) const {
    return QString::fromStdString(scratch.path().string()) + "/" + name;
}

QString Inspector::write(const QString& name, const std::string& content) const {
    write_file(path(name).toStdString(), content);
    return path(name);
}

QStringList Inspector::record(const std::string& sample, Lines arguments, const Lines& more) const {
    static int matches = 0;
    const QDir folder(path("Zoë's match " + QString::number(++matches)));
    arguments.insert(arguments.begin(), program(sample));
    arguments.push_back(folder.path().toStdString());
    arguments.insert(arguments.end(), more.begin(), more.end());
    const Output output = run(arguments);
    QStringList files;
    for (const QFileInfo& file : folder.entryInfoList({"*.fprec"}, QDir::Files, QDir::Name)) files << file.filePath();
    if (files.isEmpty()) throw std::runtime_error(sample + " recorded nothing: " + output.err);
    return files;
}

QString Inspector::log(const QString& peer, Frame last, const std::function<std::string(Frame)>& members) const {
    static int logs = 0;
    std::string text = nlohmann::json{{"forkpoint", 1}, {"peer", peer.toStdString()}, {"prediction_window", 0}}.dump();
    for (Frame frame = 0; frame <= last; ++frame) {
        text += "\n{\"frame\": " + std::to_string(frame) + ", " + members(frame) + "}";
    }
    return write(QString("log%1.jsonl").arg(++logs), text + "\n");
}

void Inspector::drop(const QStringList& files) {
    QList<QUrl> urls;
    for (const QString& file : files) urls << QUrl::fromLocalFile(file);
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(window.get(), &enter);
    QDropEvent release({9, 9}, Qt::CopyAction, &data, Qt::LeftButton, Qt::NoModifier);
    QApplication::sendEvent(window.get(), &release);
    settle();
}

void Inspector::press(const QString& keys) {
    QTest::keySequence(QApplication::focusWidget() ? QApplication::focusWidget() : window.get(), QKeySequence(keys));
    settle();
}

void Inspector::type(const QString& name, const QString& text) {
    auto* field = find<QLineEdit>(name);
    EXPECT_TRUE(field->isVisible() && field->isEnabled()) << name.toStdString();
    field->selectAll();
    field->insert(text);
    settle();
}

void Inspector::click(const QString& name) {
    QWidget* button = find(name);
    EXPECT_TRUE(button->isEnabled()) << name.toStdString();
    click_at(button, {8, button->height() / 2});
}

void Inspector::click_at(QWidget* widget, QPoint point) {
    EXPECT_TRUE(widget->isVisible());
    QTest::mouseClick(widget, Qt::LeftButton, {}, point);
    settle();
}

QPoint Inspector::click_row(const QString& view, const std::string& start, int column) {
    auto* tree = find<QTreeView>(view);
    QModelIndex row = tree->model()->index(0, 0);
    while (row.isValid() && !row_text(row).starts_with(start)) row = tree->indexBelow(row);
    if (!row.isValid()) throw std::runtime_error("no " + start + " in " + testing::PrintToString(rows(view)));
    tree->scrollTo(row.siblingAtColumn(column));
    const QPoint point = tree->visualRect(row.siblingAtColumn(column)).intersected(tree->viewport()->rect()).center();
    click_at(tree->viewport(), point);
    return point;
}

void Inspector::double_click_cell(const QString& view, const std::string& start, int column) {
    const QPoint point = click_row(view, start, column);
    QTest::mouseDClick(find<QTreeView>(view)->viewport(), Qt::LeftButton, {}, point);
    settle();
}

void Inspector::show_panel(const QString& title) {
    find<QDockWidget>(title)->raise();
    settle();
}

void Inspector::pick(const QString& combo_box, const QString& entry) {
    auto* box = find<QComboBox>(combo_box);
    const int wanted = box->findText(entry);
    ASSERT_GE(wanted, 0) << entry.toStdString();
    for (int i = box->currentIndex(); i != wanted; i < wanted ? ++i : --i) {
        QTest::keyClick(box, i < wanted ? Qt::Key_Down : Qt::Key_Up);
    }
    settle();
}

void Inspector::trigger(const QString& action) {
    EXPECT_TRUE(find<QAction>(action)->isEnabled()) << action.toStdString();
    find<QAction>(action)->trigger();
    settle();
}

void Inspector::go_to(Frame frame) {
    press("Ctrl+G");
    QTest::keyClicks(QApplication::focusWidget(), QString::number(frame));
    press("Return");
}

void Inspector::choose(const QStringList& files) {
    auto* dialog = find<QFileDialog>();
    dialog->findChild<QLineEdit*>("fileNameEdit")
        ->setText(files.size() == 1 ? files[0] : '"' + files.join("\" \"") + '"');
    static_cast<QDialog*>(dialog)->accept();
    settle();
}

std::string Inspector::dismiss_message() {
    auto* box = window->findChild<QMessageBox*>();
    if (!box) return {};
    EXPECT_EQ(box->textFormat(), Qt::PlainText);
    std::string text = box->text().toStdString();
    box->accept();
    settle();
    return text;
}

void Inspector::settle() {
    wait_for([this] { return !window->busy(); });
    // No window manager hands the focus back after a dialog, and shortcuts need it.
    if (QApplication::activeModalWidget() || window->isActiveWindow()) return;
    window->activateWindow();
    wait_for([this] { return window->isActiveWindow() && !window->busy(); });
}

void Inspector::wait_for(const std::function<bool()>& condition) {
    QTest::qWait(1);
    if (!QTest::qWaitFor(condition, 300'000)) throw std::runtime_error("the window never got there");
    QTest::qWait(1);
}

std::string Inspector::status() const {
    return window->statusBar()->currentMessage().toStdString();
}

std::string Inspector::evidence() const {
    return find<QTextBrowser>("evidence")->toPlainText().toStdString();
}

Lines Inspector::rows(const QString& view) const {
    const auto* tree = find<QTreeView>(view);
    Lines lines;
    for (QModelIndex row = tree->model()->index(0, 0); row.isValid(); row = tree->indexBelow(row)) {
        lines.push_back(row_text(row));
    }
    return lines;
}

Frame Inspector::frame() const {
    const gui::FrameViewPtr& view = window->workspace().view();
    if (!view) throw std::runtime_error("no frame is shown");
    EXPECT_EQ(find<QLineEdit>("frame")->text().toLongLong(), view->frame);
    return view->frame;
}

std::string Inspector::tooltip(QWidget* widget, QPoint point) {
    QToolTip::showText({}, "nothing");
    QHelpEvent hover(QEvent::ToolTip, point, widget->mapToGlobal(point));
    QApplication::sendEvent(widget, &hover);
    const QString text = QToolTip::text();
    return (Qt::mightBeRichText(text) ? QTextDocumentFragment::fromHtml(text).toPlainText() : text).toStdString();
}

}  // namespace forkpoint::test
