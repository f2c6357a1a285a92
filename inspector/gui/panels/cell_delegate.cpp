#include "inspector/gui/panels/cell_delegate.hpp"

#include <QPainter>

#include "inspector/gui/panels/elision.hpp"

namespace forkpoint::gui {
namespace {

constexpr int cell_margin = 4;

QStaticText lay_out_line(const QString& text, const QFont& font) {
    QStaticText line(text);
    line.setTextFormat(Qt::PlainText);
    line.prepare({}, font);
    return line;
}

/// The other values of the row. The first column holds a name, and no value.
QStringList neighbours_of(const QModelIndex& index) {
    QStringList texts;
    for (int column = 1; index.column() > 0 && column < index.model()->columnCount(index.parent()); ++column) {
        if (column != index.column()) texts << index.siblingAtColumn(column).data().toString();
    }
    return texts;
}

}  // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    if (option.state & QStyle::State_Selected) {
        painter->fillRect(option.rect, option.palette.highlight());
    } else if (const QVariant background = index.data(Qt::BackgroundRole); background.isValid()) {
        painter->fillRect(option.rect, background.value<QBrush>());
    }
    const QString text = index.data().toString();
    if (text.isEmpty()) return;
    const QVariant own_font = index.data(Qt::FontRole);
    const QFont font = own_font.isValid() ? own_font.value<QFont>().resolve(option.font) : option.font;
    constexpr qsizetype most_remembered = 2000;
    if (laid_out_.size() > most_remembered) laid_out_.clear();
    if (cut_.size() > most_remembered) cut_.clear();
    QStaticText* line = &laid_out_[text];
    if (line->text().isEmpty()) *line = lay_out_line(text, font);
    if (const int width = option.rect.width() - 2 * cell_margin; line->size().width() > width) {
        const QStringList neighbours = neighbours_of(index);
        line = &cut_[{text + '\n' + neighbours.join('\n'), width}];
        if (line->text().isEmpty())
            *line = lay_out_line(elided_apart(text, neighbours, QFontMetrics(font), width), font);
    }

    const QVariant ink = index.data(Qt::ForegroundRole);
    painter->setPen((ink.isValid() ? ink.value<QBrush>() : option.palette.text()).color());
    painter->setFont(font);
    painter->drawStaticText(option.rect.topLeft() + QPoint(cell_margin, 2), *line);
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QVariant own_font = index.data(Qt::FontRole);
    const QFontMetrics metrics(own_font.isValid() ? own_font.value<QFont>().resolve(option.font) : option.font);
    return {metrics.horizontalAdvance(index.data().toString()) + 2 * cell_margin + 4, row_height(option.fontMetrics)};
}

}  // namespace forkpoint::gui
