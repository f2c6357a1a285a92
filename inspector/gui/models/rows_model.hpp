#pragma once

#include <QAbstractTableModel>

#include "inspector/gui/data/rows.hpp"

namespace forkpoint::gui {

class RowsModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void set_rows(Rows rows);
    const Cell& cell(const QModelIndex& index) const { return rows_.rows[index.row()].cells[index.column()]; }

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    Rows rows_;
};

}  // namespace forkpoint::gui
