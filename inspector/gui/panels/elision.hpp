#pragma once

#include <QStringList>

class QFontMetrics;

namespace forkpoint::gui {

/// Cuts `text` to `width` pixels, and keeps the places at which it first differs from each of `neighbours`, so that
/// values that differ never read alike.
QString elided_apart(const QString& text, const QStringList& neighbours, const QFontMetrics& metrics, int width);

}  // namespace forkpoint::gui
