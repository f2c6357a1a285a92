#include "inspector/gui/panels/widgets.hpp"

#include <QBoxLayout>
#include <QFileDialog>
#include <QGuiApplication>
#include <QHeaderView>
#include <QLabel>
#include <QMessageBox>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <QToolButton>
#include <numeric>

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/rows_model.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/gui/panels/cell_delegate.hpp"

namespace forkpoint::gui {
namespace {

/// The largest width to which the widest columns must be cut for all of them to fit.
int widest_that_fits(std::vector<int> wanted, int room) {
    constexpr int narrowest = 70;
    std::sort(wanted.begin(), wanted.end());
    for (auto left = static_cast<int>(wanted.size()); const int width : wanted) {
        if (width > room / left) return std::max(narrowest, room / left);
        room -= width;
        --left;
    }
    return INT_MAX;
}

}  // namespace

QLabel* plain_label(const QString& name, const QString& text) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(Qt::PlainText);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setWordWrap(true);
    // One long word from a file must not force the window wider.
    label->setMinimumWidth(40);
    label->setText(text);
    return label;
}

QToolButton* tool_button(const QString& name, const QString& text, const QString& tip,
                         const std::function<void()>& act) {
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(text);
    button->setToolTip(tip);
    QObject::connect(button, &QToolButton::clicked, button, act);
    return button;
}

void ask_for_folder(QWidget* parent, const QString& title, const QString& start,
                    const std::function<void(const QString&)>& take) {
    auto* dialog = new QFileDialog(parent, title, start);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setOption(QFileDialog::ShowDirsOnly);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, take);
    dialog->open();
}

void ask_where_to_write(QWidget* parent, const QString& title, const QString& suggestion, const QString& filter,
                        const std::function<void(const QString&, bool)>& write) {
    const QFileInfo suggested(suggestion);
    auto* dialog = new QFileDialog(parent, title, suggested.path(), filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(suggested.suffix());
    dialog->selectFile(suggested.fileName());
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [=](const QString& chosen) { dialog->setDefaultSuffix(chosen.section('.', -1).chopped(1)); });
    // A native dialog would ask about the name as typed, and the suffix is added afterwards.
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, [=](const QString& file) {
        if (!QFileInfo::exists(file)) return write(file, false);
        auto* box = new QMessageBox(QMessageBox::Warning, "Forkpoint Inspector", {}, QMessageBox::Yes | QMessageBox::No,
                                    parent);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->setTextFormat(Qt::PlainText);
        box->setText(shown(file.toStdString()) + " exists. Replace it?");
        box->setDefaultButton(QMessageBox::No);
        QObject::connect(box->button(QMessageBox::Yes), &QAbstractButton::clicked, parent, [=] { write(file, true); });
        box->open();
    });
    dialog->open();
}

SteadyLabel::SteadyLabel(const QString& name) : label_(new QLabel(this)) {
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    label_->setObjectName(name);
    label_->setTextFormat(Qt::PlainText);
    label_->setIndent(3);
}

void SteadyLabel::set_text(const QString& text) {
    label_->setText(text);
    setToolTip(tooltip_text(text));
}

void SteadyLabel::resizeEvent(QResizeEvent* /*event*/) {
    label_->resize(size());
}

QBoxLayout* panel_layout(QWidget* panel) {
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(3, 3, 3, 3);
    layout->setSpacing(3);
    return layout;
}

void add_controls(QBoxLayout* panel, std::initializer_list<QWidget*> controls, QWidget* stretching) {
    auto* row = new QHBoxLayout;
    for (QWidget* control : controls) row->addWidget(control, control == stretching ? 1 : 0);
    if (!stretching) row->addStretch();
    panel->addLayout(row);
}

void paint_placeholder(QWidget* widget, const QString& text) {
    QPainter painter(widget);
    painter.setFont(QFont(QGuiApplication::font().family()));
    painter.setPen(colours().muted);
    painter.drawText(widget->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

PanelView::PanelView(const QString& name, int tight) : tight_(tight) {
    setObjectName(name);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setItemDelegate(new CellDelegate(this));
    // Kerning and ligatures would cost more than all the rest of a step. Scripts that need shaping still get it.
    QFont quick;
    quick.setStyleStrategy(QFont::PreferNoShaping);
    setFont(quick);
    header()->setSectionsMovable(false);
    header()->setStretchLastSection(false);
    header()->setResizeContentsPrecision(0);
    pause_.setSingleShot(true);
    pause_.setInterval(120);
    connect(&pause_, &QTimer::timeout, this, &PanelView::measure_columns);
    connect(this, &QTreeView::expanded, &pause_, qOverload<>(&QTimer::start));
    connect(verticalScrollBar(), &QScrollBar::valueChanged, &pause_, qOverload<>(&QTimer::start));
    connect(header(), &QHeaderView::sectionResized, this, [this] {
        if (header()->underMouse() && QGuiApplication::mouseButtons() != Qt::NoButton) sized_by_user_ = true;
    });
}

int PanelView::row_height() const {
    return CellDelegate::row_height(fontMetrics());
}

void PanelView::fit_columns() {
    if (std::ssize(wanted_) == header()->count()) {
        if (!pause_.isActive()) pause_.start();  // Playback must not put it off for good.
        return;
    }
    wanted_.clear();
    sized_by_user_ = false;
    measure_columns();
}

void PanelView::measure_columns() {
    wanted_.resize(header()->count());
    for (int column = 0; column < header()->count(); ++column) {
        const int title = isHeaderHidden() ? 0 : header()->sectionSizeHint(column);
        wanted_[column] = std::max({wanted_[column], title, sizeHintForColumn(column)});
    }
    share_width();
}

void PanelView::share_width() {
    if (sized_by_user_ || wanted_.empty()) return;
    const int count = static_cast<int>(wanted_.size());
    const int room = viewport()->width();
    const int spare = std::max(0, room - std::accumulate(wanted_.begin(), wanted_.end(), 0));
    // The naming columns come first, with about half of the room or what the others leave.
    const std::vector<int> names(wanted_.begin(), wanted_.begin() + std::min(tight_, count));
    const std::vector<int> values(wanted_.begin() + std::ssize(names), wanted_.end());
    int left = keeps_text_whole_ ? INT_MAX : room;
    const int widest_name = widest_that_fits(
        names, std::max(left / 7 * (tight_ > 1 ? 4 : 3), left - std::accumulate(values.begin(), values.end(), 0)));
    for (const int width : names) left -= std::min(width, widest_name);
    const int widest_value = widest_that_fits(values, left);
    for (int column = 0; column < count; ++column) {
        setColumnWidth(column, column < tight_ ? std::min(wanted_[column], widest_name)
                                               : std::min(wanted_[column], widest_value) + spare / (count - tight_));
    }
}

void PanelView::resizeEvent(QResizeEvent* event) {
    QTreeView::resizeEvent(event);
    share_width();
    pause_.start();
}

void PanelView::set_placeholder(const QString& text) {
    if (std::exchange(placeholder_, text) != text) viewport()->update();
}

void PanelView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (model()->rowCount() == 0) paint_placeholder(viewport(), placeholder_);
}

RowsView::RowsView(const QString& name, int tight) : PanelView(name, tight), model_(new RowsModel(this)) {
    setModel(model_);
    setRootIsDecorated(false);
}

void RowsView::set_rows(Rows rows) {
    focus_ = rows.focus;
    model_->set_rows(std::move(rows));
    show_focus();
    fit_columns();
}

void RowsView::on_site_chosen(std::function<void(const detail::Site&)> listener) {
    on_chosen([listener = std::move(listener)](const Cell& cell) {
        if (cell.site) listener(*cell.site);
    });
}

void RowsView::on_chosen(std::function<void(const Cell&)> listener) {
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this, listener = std::move(listener)](const QModelIndex& index) {
                if (index.isValid() && !quiet_) listener(Cell(model_->cell(index)));
            });
}

void RowsView::on_activated(std::function<void(const Cell&)> listener) {
    connect(this, &QTreeView::activated, this,
            [this, listener = std::move(listener)](const QModelIndex& index) { listener(Cell(model_->cell(index))); });
}

const Cell* RowsView::current_cell() const {
    return currentIndex().isValid() ? &model_->cell(currentIndex()) : nullptr;
}

void RowsView::select_quietly(const std::function<bool(const Cell&)>& is_wanted) {
    const QScopedValueRollback quiet(quiet_, true);
    for (int row = 0; row < model_->rowCount(); ++row) {
        if (is_wanted(model_->cell(model_->index(row, 0)))) return setCurrentIndex(model_->index(row, 0));
    }
}

void RowsView::resizeEvent(QResizeEvent* event) {
    PanelView::resizeEvent(event);
    if (!currentIndex().isValid()) show_focus();
}

void RowsView::show_focus() {
    if (focus_) scrollTo(model_->index(*focus_, 0), PositionAtCenter);
}

}  // namespace forkpoint::gui
