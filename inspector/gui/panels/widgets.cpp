#include "inspector/gui/panels/widgets.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPainter>
#include <QStyledItemDelegate>

#include "inspector/gui/models/rows_model.hpp"
#include "inspector/gui/models/theme.hpp"

namespace forkpoint::gui {
namespace {

class KeepColourDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        return {QStyledItemDelegate::sizeHint(option, index).width() + 6, option.fontMetrics.height() + 4};
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->palette.setBrush(QPalette::HighlightedText, option->palette.text());
    }
};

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
    painter.setFont(QFont());
    painter.setPen(colours().muted);
    painter.drawText(widget->rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap, text);
}

PanelView::PanelView(const QString& name) {
    setObjectName(name);
    setUniformRowHeights(true);
    setAllColumnsShowFocus(true);
    setItemDelegate(new KeepColourDelegate(this));
    header()->setSectionsMovable(false);
}

void PanelView::set_placeholder(const QString& text) {
    if (std::exchange(placeholder_, text) != text) viewport()->update();
}

void PanelView::paintEvent(QPaintEvent* event) {
    QTreeView::paintEvent(event);
    if (model()->rowCount() == 0) paint_placeholder(viewport(), placeholder_);
}

RowsView::RowsView(const QString& name, int fitted) : PanelView(name), model_(new RowsModel(this)), fitted_(fitted) {
    setModel(model_);
    setRootIsDecorated(false);
    header()->setStretchLastSection(false);
    header()->setSectionResizeMode(QHeaderView::Stretch);
    header()->setResizeContentsPrecision(0);
}

void RowsView::set_rows(Rows rows) {
    focus_ = rows.focus;
    model_->set_rows(std::move(rows));
    show_focus();
    for (int column = 0; column < std::min(fitted_, model_->columnCount()); ++column) {
        header()->setSectionResizeMode(column, QHeaderView::Interactive);
        resizeColumnToContents(column);
    }
}

void RowsView::on_site_chosen(std::function<void(const detail::Site&)> listener) {
    connect(selectionModel(), &QItemSelectionModel::currentChanged, this,
            [this, listener = std::move(listener)](const QModelIndex& index) {
                if (index.isValid() && model_->cell(index).site) listener(*model_->cell(index).site);
            });
}

void RowsView::resizeEvent(QResizeEvent* event) {
    PanelView::resizeEvent(event);
    if (!currentIndex().isValid()) show_focus();
}

void RowsView::show_focus() {
    if (focus_) scrollTo(model_->index(*focus_, 0), PositionAtCenter);
}

}  // namespace forkpoint::gui
