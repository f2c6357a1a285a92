#include "samples/maze/window/window.hpp"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QSlider>

#include "samples/maze/match/local_match.hpp"
#include "samples/maze/window/art.hpp"
#include "samples/maze/window/board.hpp"

namespace maze {
namespace {

constexpr int panel_width = 250;

struct KeySet {
    const char* name;
    std::array<Qt::Key, directions.size()> keys;  ///< In the order of `directions`.
};
constexpr std::array<KeySet, max_local_players> key_sets{{
    {"arrows", {Qt::Key_Up, Qt::Key_Right, Qt::Key_Down, Qt::Key_Left}},
    {"WASD", {Qt::Key_W, Qt::Key_D, Qt::Key_S, Qt::Key_A}},
    {"IJKL", {Qt::Key_I, Qt::Key_L, Qt::Key_K, Qt::Key_J}},
    {"8456", {Qt::Key_8, Qt::Key_6, Qt::Key_5, Qt::Key_4}},
}};

QPalette night_palette() {
    QPalette palette(QColor(0x3a, 0x46, 0x68), QColor(0x13, 0x1a, 0x30));
    palette.setColor(QPalette::WindowText, QColor(0xdd, 0xe4, 0xf5));
    palette.setColor(QPalette::Highlight, QColor(0x5c, 0xb8, 0x8a));
    return palette;
}

QLabel* add_label(QBoxLayout& layout, const char* name, Qt::TextFormat format) {
    auto* label = new QLabel;
    label->setObjectName(name);
    label->setTextFormat(format);
    label->setAlignment(Qt::AlignTop);
    layout.addWidget(label);
    return label;
}

void add_heading(QBoxLayout& layout, const QString& text) {
    layout.addSpacing(8);
    add_label(layout, "heading", Qt::RichText)
        ->setText(QString("<small><b><font color='%1'>%2</font></b></small>").arg(art::withdrawn.name(), text));
}

void add_slider(QBoxLayout& layout, const QString& name, const QString& unit, int value, int most,
                const std::function<void(int)>& changed) {
    auto* row = new QHBoxLayout;
    layout.addLayout(row);
    QLabel* label = add_label(*row, "setting", Qt::PlainText);
    label->setMinimumWidth(label->fontMetrics().horizontalAdvance("Latency 000 ms "));
    const auto show = [=](int now) { label->setText(QString("%1 %2%3").arg(name).arg(now).arg(unit)); };
    show(value);

    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName(name);
    slider->setRange(0, most);
    slider->setValue(value);
    slider->setFocusPolicy(Qt::NoFocus);  // The arrow keys are for steering.
    QObject::connect(slider, &QSlider::valueChanged, label, show);
    QObject::connect(slider, &QSlider::valueChanged, changed);
    row->addWidget(slider);
}

const char* words_for(std::string_view type) {
    if (type == event::dew) return "sipped dew";
    if (type == event::moonflower) return "picked a flower";
    if (type == event::caught) return "was caught";
    return type == event::banished ? "caught a ghost" : "cleared the maze";
}

}  // namespace

Window::Window(Match& match, const Settings& settings) : match_(match), humans_(settings.humans) {
    setWindowTitle(settings.sync_test ? "Forkpoint maze: sync test" : "Forkpoint maze");
    setPalette(night_palette());
    setFocusPolicy(Qt::StrongFocus);
    boards_.push_back(new Board(match, 0));
    boards_.front()->setMinimumSize(columns * 16, rows * 16);

    auto* left = new QVBoxLayout;
    left->addWidget(boards_.front(), 1);
    status_ = add_label(*left, "status", Qt::PlainText);
    status_->setMargin(6);
    status_->setWordWrap(true);
    QPalette alarm = palette();
    alarm.setColor(QPalette::Window, QColor(0x9c, 0x1f, 0x2a));
    status_->setPalette(alarm);

    auto* whole = new QHBoxLayout(this);
    whole->setContentsMargins(0, 0, 0, 0);
    whole->setSpacing(0);
    whole->addLayout(left, 1);
    whole->addWidget(make_panel());
    resize(columns * 33 + panel_width, rows * 33 + 40);
}

QWidget* Window::make_panel() {
    auto* panel = new QWidget;
    panel->setFixedWidth(panel_width);
    auto* layout = new QVBoxLayout(panel);
    scores_ = add_label(*layout, "scores", Qt::RichText);
    add_heading(*layout, "EVENTS");
    events_ = add_label(*layout, "events", Qt::RichText);
    events_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    layout->setStretchFactor(events_, 1);
    if (auto* local = dynamic_cast<LocalMatch*>(&match_); !local) {
        add_heading(*layout, "THE NETWORK");
        news_ = add_label(*layout, "news", Qt::PlainText);
        news_->setWordWrap(true);
    } else if (local->peers().size() > 1) {
        add_opponent(*layout, *local);
    }
    return panel;
}

void Window::add_opponent(QBoxLayout& panel, LocalMatch& match) {
    const auto setter = [&match](auto assign) {
        return [&match, assign](int value) {
            forkpoint::LinkOptions link = match.link();
            assign(link, value);
            match.set_link(link);
        };
    };
    using Link = forkpoint::LinkOptions;
    using std::chrono::milliseconds;
    add_heading(panel, "THE LINK");
    add_slider(panel, "Latency", " ms", static_cast<int>(match.link().latency.count()), worst_latency_ms,
               setter([](Link& link, int value) { link.latency = milliseconds(value); }));
    add_slider(panel, "Jitter", " ms", static_cast<int>(match.link().jitter.count()), worst_jitter_ms,
               setter([](Link& link, int value) { link.jitter = milliseconds(value); }));
    add_slider(panel, "Loss", "%", qRound(match.link().loss * 100), worst_loss_percent,
               setter([](Link& link, int value) { link.loss = value / 100.0; }));

    add_heading(panel, "WHAT PEER B SEES");
    Board* board = boards_.emplace_back(new Board(match, 1));
    board->setFixedHeight((panel_width - 20) * rows / columns);
    panel.addWidget(board);
}

void Window::play(Seconds elapsed) {
    if (failure_.ok()) {
        failure_ = match_.update(elapsed);
        if (!failure_) match_.leave();  // The others should not have to wait until this window is closed.
    }
    for (Board* board : boards_) board->update();
    scores_->setText(scores_text());
    events_->setText(events_text());
    if (news_) news_->setText(news_text());
    show_status();
}

void Window::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) close();
    for (int set = 0; set < max_local_players; ++set) {
        for (std::size_t way = 0; way < directions.size(); ++way) {
            // A direction stays held after its key is let go, so a tap on the way to a junction is enough.
            if (event->key() != key_sets[set].keys[way] || event->isAutoRepeat()) continue;
            match_.peers().front()->hold(humans_ == 1 ? 0 : set, directions[way]);
        }
    }
}

QString Window::name_of(forkpoint::Player player) const {
    return QString("<font color='%1'>Player %2</font>").arg(art::colour_of(player).name()).arg(player);
}

QString Window::scores_text() const {
    const Session& session = match_.peers().front()->session();
    const auto& local = session.local_players();
    QString text = QString("<h3>Round %1</h3><table width='100%'>").arg(std::max(session.world().round, 1U));
    for (const Firefly& firefly : session.world().fireflies) {
        const auto place = std::ranges::find(local, firefly.id) - local.begin();
        const bool human = place < std::min<std::ptrdiff_t>(humans_, std::ssize(local));
        QString where = QString::fromStdString(match_.peer_of(firefly.id));
        if (!where.isEmpty()) where.prepend("on ");
        if (human) where += QString(" (%1)").arg(key_sets[place].name);
        text += QString("<tr><td><b>%1</b> %2</td><td align='right'><b>%3</b></td></tr>")
                    .arg(name_of(firefly.id), where)
                    .arg(firefly.score);
    }
    return text + "</table>";
}

QString Window::events_text() const {
    QStringList lines;
    const qsizetype room = events_->height() / events_->fontMetrics().lineSpacing() - 1;
    const auto& latest = boards_.front()->effects().latest();
    for (auto effect = latest.rbegin(); effect != latest.rend() && lines.size() < room; ++effect) {
        if (effect->type == event::dew && !effect->withdrawn) continue;  // There is too much of it to list.
        const QString line = name_of(effect->deed.player) + ' ' + words_for(effect->type);
        lines << (effect->withdrawn ? "<s>" + line + "</s> <small>undone</small>" : line);
    }
    return lines.join("<br>");
}

QString Window::news_text() const {
    QStringList lines;
    for (const std::string& line : match_.news()) lines << QString::fromStdString(line);
    return lines.join('\n');
}

void Window::show_status() {
    std::string text = failure_ ? match_.status_line() : "Stopped: " + failure_.message();
    if (const forkpoint::Recorder* recorder = match_.peers().front()->recorder(); recorder && failure_) {
        const forkpoint::Status recording = recorder->status();
        text += " | " + (recording ? "recording" : recording.message());
    }
    const bool alarming = !failure_ || match_.health().out_of_sync();
    status_->setAutoFillBackground(alarming);
    status_->setText(QString::fromStdString(alarming ? "⚠ " + text : text));
}

}  // namespace maze
