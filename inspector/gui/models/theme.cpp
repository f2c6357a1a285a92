#include "inspector/gui/models/theme.hpp"

#include <QApplication>
#include <QFontDatabase>
#include <QPalette>
#include <QToolTip>
#include <array>

namespace forkpoint::gui {
namespace {

QPalette palette_of(Theme theme) {
    const auto pick = [&](QRgb light, QRgb dark) { return QColor(theme == Theme::dark ? dark : light); };
    QPalette palette(pick(0xf1f2f4, 0x363b44), pick(0xf1f2f4, 0x2a2e35));
    const QColor text = pick(0x1c2128, 0xe3e6eb);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, pick(0x9aa0a8, 0x757c87));
    }
    palette.setColor(QPalette::Base, pick(0xffffff, 0x1c1f24));
    palette.setColor(QPalette::AlternateBase, pick(0xf7f8fa, 0x22262c));
    palette.setColor(QPalette::ToolTipBase, pick(0xffffff, 0x363b44));
    palette.setColor(QPalette::PlaceholderText, pick(0x6a737d, 0x949ca8));
    palette.setColor(QPalette::Highlight, pick(0xb9d6fa, 0x2d4f7c));
    palette.setColor(QPalette::Link, pick(0x0b62c9, 0x6cb2ff));
    return palette;
}

}  // namespace

void apply_theme(Theme theme) {
    QApplication::setStyle("Fusion");
    QApplication::setPalette(palette_of(theme));
    // Fusion outlines a check box with a darker shade of the window, which a dark theme would hide.
    QPalette boxes = palette_of(theme);
    if (theme == Theme::dark) boxes.setColor(QPalette::Window, colours().muted);
    QApplication::setPalette(boxes, "QCheckBox");
    QToolTip::setPalette(palette_of(theme));
}

Theme current_theme() {
    return QGuiApplication::palette().color(QPalette::Window).lightness() < 128 ? Theme::dark : Theme::light;
}

const Colours& colours() {
    static const Colours light{0xc9252d, 0x1f8a4c, 0x9a6700, 0x0b62c9, 0x6a737d, 0xd9dde3};
    static const Colours dark{0xff7570, 0x4cc47f, 0xe3b341, 0x6cb2ff, 0x949ca8, 0x3a404a};
    return current_theme() == Theme::dark ? dark : light;
}

QColor track_colour(std::size_t track) {
    static constexpr std::array<QRgb, 8> light{0x1f6fd6, 0xc98400, 0x8a4fd3, 0x00939c,
                                               0x6c8a00, 0x7a5c3e, 0x4850a8, 0x56707f};
    static constexpr std::array<QRgb, 8> dark{0x5aa9ff, 0xf0b840, 0xbb8cff, 0x3fd0d8,
                                              0xb0d04a, 0xc9a583, 0x98a0ff, 0x9db8c8};
    return (current_theme() == Theme::dark ? dark : light)[track % light.size()];
}

QColor tint(const QColor& colour, double strength) {
    const QColor base = QGuiApplication::palette().color(QPalette::Base);
    const auto mix = [&](int from, int to) { return qRound(from + (to - from) * strength); };
    return {mix(base.red(), colour.red()), mix(base.green(), colour.green()), mix(base.blue(), colour.blue())};
}

QVariant tone_data(Tone tone, int role) {
    const bool is_red = tone == Tone::diverged || tone == Tone::first_mismatch;
    if (role == Qt::ForegroundRole && is_red) return QBrush(colours().diverged);
    if (role == Qt::ForegroundRole && tone == Tone::good) return QBrush(colours().agrees);
    if (role == Qt::ForegroundRole && tone == Tone::muted) return QBrush(colours().muted);
    if (role == Qt::BackgroundRole && tone == Tone::first_mismatch) return QBrush(tint(colours().diverged, 0.14));
    if (role == Qt::BackgroundRole && tone == Tone::notable) return QBrush(tint(colours().warning, 0.18));
    if (role == Qt::FontRole && tone == Tone::heading) {
        QFont bold;
        bold.setBold(true);
        return bold;
    }
    return {};
}

QFont code_font() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setPointSizeF(QGuiApplication::font().pointSizeF());
    font.setStyleStrategy(QFont::PreferNoShaping);
    return font;
}

}  // namespace forkpoint::gui
