#include "inspector/gui/panels/elision.hpp"

#include <QFontMetricsF>
#include <algorithm>
#include <set>

namespace forkpoint::gui {
namespace {

/// The characters that stay, and the room that they take with an ellipsis for each run of the others.
class KeptCharacters {
public:
    KeptCharacters(const QString& text, const QFontMetrics& metrics, int width)
        : text_(text.toStdU32String()), metrics_(metrics), room_(width - advance(U'…')) {}

    const std::u32string& text() const { return text_; }

    /// Returns false if there is no room for it.
    bool keep(std::size_t at) {
        if (at >= text_.size() || kept_.contains(at)) return true;
        const int open_sides =
            int{at > 0 && !kept_.contains(at - 1)} + int{at + 1 < text_.size() && !kept_.contains(at + 1)};
        const double cost = advance(text_[at]) + (open_sides - 1) * advance(U'…');
        if (cost > room_) return false;
        room_ -= cost;
        kept_.insert(at);
        return true;
    }

    QString result() const {
        std::u32string out;
        std::size_t next = 0;
        for (const std::size_t at : kept_) {
            if (at > next) out += U'…';
            out += text_[at];
            next = at + 1;
        }
        if (next < text_.size()) out += U'…';
        return QString::fromStdU32String(out);
    }

private:
    double advance(char32_t character) const {
        return QChar::requiresSurrogates(character) ? metrics_.horizontalAdvance(QString::fromUcs4(&character, 1))
                                                    : metrics_.horizontalAdvance(QChar(character));
    }

    std::u32string text_;
    QFontMetricsF metrics_;
    double room_;
    std::set<std::size_t> kept_;
};

}  // namespace

QString elided_apart(const QString& text, const QStringList& neighbours, const QFontMetrics& metrics, int width) {
    KeptCharacters kept(text, metrics, width);
    const std::u32string& own = kept.text();
    std::vector<std::size_t> partings;
    for (const QString& neighbour : neighbours) {
        const std::u32string other = neighbour.toStdU32String();
        const auto at = static_cast<std::size_t>(std::ranges::mismatch(own, other).in1 - own.begin());
        if (at > 0 && own != other) partings.push_back(std::min(at, own.size() - 1));
    }
    bool is_number = false;
    text.toDouble(&is_number);
    if (partings.empty() && !is_number) {
        const bool is_container = text.startsWith('[') || text.startsWith('{');
        return metrics.elidedText(text, is_container ? Qt::ElideRight : Qt::ElideMiddle, width);
    }
    for (const std::size_t at : partings) kept.keep(at);
    kept.keep(0);
    // Without its exponent, a number would pass for one of another size.
    for (std::size_t at = is_number ? own.find(U'e') : own.size(); at < own.size(); ++at) kept.keep(at);
    for (const std::size_t at : partings) {
        kept.keep(at + 1);
        kept.keep(at - 1);
    }
    for (std::size_t at = 0; at < own.size() && kept.keep(at);) ++at;
    return kept.result();
}

}  // namespace forkpoint::gui
