#pragma once

#include <QHash>
#include <QStaticText>
#include <QStyledItemDelegate>

namespace forkpoint::gui {

/// Paints a cell as one line of plain text. Qt's own delegate lays each text out three times on every repaint, which
/// for a few hundred cells takes longer than a 60 Hz frame; this one does it once and remembers. A selected cell keeps
/// its colour, as red has a meaning.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    static int row_height(const QFontMetrics& metrics) { return metrics.height() + 4; }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    mutable QHash<QString, QStaticText> laid_out_;
    /// Texts that are too wide, by the texts of their row and the width that they were cut to.
    mutable QHash<std::pair<QString, int>, QStaticText> cut_;
};

}  // namespace forkpoint::gui
