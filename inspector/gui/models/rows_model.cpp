#include "inspector/gui/models/rows_model.hpp"

#include "inspector/gui/data/text.hpp"
#include "inspector/gui/models/theme.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::gui {

void RowsModel::set_rows(Rows rows) {
    beginResetModel();
    rows_ = std::move(rows);
    endResetModel();
}

int RowsModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.rows.size());
}

int RowsModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.header.size());
}

QVariant RowsModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Cell& at = cell(index);
    if (role == Qt::DisplayRole) return at.text;
    if (role == Qt::ToolTipRole)
        return tooltip_text(at.site ? at.text + "\n" + shown(analysis::describe(*at.site)) : at.text);
    return tone_data(at.tone, role);
}

QVariant RowsModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
    return rows_.header.value(section);
}

}  // namespace forkpoint::gui
