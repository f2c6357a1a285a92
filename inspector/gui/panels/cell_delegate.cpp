#include "inspector/gui/panels/cell_delegate.hpp"

#include <QPainter>

namespace forkpoint::gui {
namespace {

constexpr int cell_margin = 4;

QStaticText lay_out_line(const QString& text, const QFont& font, int width) {
    QStaticText line(text);
    line.setTextFormat(Qt::PlainText);
    line.prepare({}, font);
    if (line.size().width() <= width) return line;
    // The end of a number is as likely to differ as its start, but a list reads from the left.
    const bool is_container = text.startsWith('[') || text.startsWith('{');
    line.setText(QFontMetrics(font).elidedText(text, is_container ? Qt::ElideRight : Qt::ElideMiddle, width));
    return line;
}

}  // namespace

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
    if (option.state & QStyle::State_Selected) {
        painter->fillRect(option.rect, option.palette.highlight());
    } else if (const QVariant background = index.data(Qt::BackgroundRole); background.isValid()) {
        painter->fillRect(option.rect, background.value<QBrush>());
    }
    const std::pair key{index.data().toString(), option.rect.width() - 2 * cell_margin};
    if (key.first.isEmpty()) return;
    const QVariant own_font = index.data(Qt::FontRole);
    const QFont font = own_font.isValid() ? own_font.value<QFont>().resolve(option.font) : option.font;
    constexpr qsizetype most_remembered = 2000;
    if (laid_out_.size() > most_remembered) laid_out_.clear();
    QStaticText& line = laid_out_[key];
    if (line.text().isEmpty()) line = lay_out_line(key.first, font, key.second);

    const QVariant ink = index.data(Qt::ForegroundRole);
    painter->setPen((ink.isValid() ? ink.value<QBrush>() : option.palette.text()).color());
    painter->setFont(font);
    painter->drawStaticText(option.rect.topLeft() + QPoint(cell_margin, 2), line);
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const QVariant own_font = index.data(Qt::FontRole);
    const QFontMetrics metrics(own_font.isValid() ? own_font.value<QFont>().resolve(option.font) : option.font);
    return {metrics.horizontalAdvance(index.data().toString()) + 2 * cell_margin + 4, row_height(option.fontMetrics)};
}

}  // namespace forkpoint::gui
