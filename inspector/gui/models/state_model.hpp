#pragma once

#include <QAbstractItemModel>

#include "inspector/gui/data/frame_view.hpp"

namespace forkpoint::gui {

enum class NumberFormat : std::uint8_t { decimal, hex, bits };

QString value_text(const detail::Value& value, NumberFormat format);

/// The state diff: the field, a column for each side, and the last agreed value.
class StateModel : public QAbstractItemModel {
public:
    using QAbstractItemModel::QAbstractItemModel;

    /// Null empties the model.
    void set_view(FrameViewPtr view);
    void set_format(NumberFormat format);

    static const StateNode& node_at(const QModelIndex& index);
    Tone tone_of(const StateNode& node, int column) const;
    QModelIndex index_of(const StateNode& node) const;
    /// Invalid if the field has no row.
    QModelIndex find(const std::string& path) const;

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    bool hasChildren(const QModelIndex& parent = {}) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// Null for a cell that can have no children.
    StateNode* container_at(const QModelIndex& index) const;
    QString label_of(const StateNode& node) const;
    QString text_of(const StateNode& node, std::size_t side) const;
    QString line_text(const StateNode& node, std::size_t side) const;
    const FrameStates& states() const { return view_->tree->states(); }

    FrameViewPtr view_;
    NumberFormat format_ = NumberFormat::decimal;
};

}  // namespace forkpoint::gui
