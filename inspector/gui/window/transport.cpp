#include "inspector/gui/window/transport.hpp"

#include <QComboBox>
#include <QEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <cmath>

#include "inspector/gui/data/workspace.hpp"
#include "inspector/gui/panels/widgets.hpp"

namespace forkpoint::gui {

Transport::Transport(Workspace& workspace, QMenu* menu)
    : workspace_(workspace), frame_(new QLineEdit), position_(new SteadyLabel("position")), speed_(new QComboBox) {
    setObjectName("transport");
    setMovable(false);
    setIconSize({18, 18});
    add_actions(menu);
    add_fields();
    draw_icons();
    ticker_.setTimerType(Qt::PreciseTimer);
    ticker_.setInterval(16);
    connect(&ticker_, &QTimer::timeout, this, &Transport::advance);
    connect(&workspace, &Workspace::frame_changed, this, &Transport::show_frame);
    connect(&workspace, &Workspace::view_changed, this, &Transport::show_frame);
    connect(&workspace, &Workspace::document_changed, this, [this] { set_playing(false); });
}

void Transport::changeEvent(QEvent* event) {
    QToolBar::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) draw_icons();
}

void Transport::add_actions(QMenu* menu) {
    const auto add = [&](const QString& name, const QString& text, const QString& keys, std::optional<Symbol> symbol,
                         const std::function<void()>& act) {
        QAction* action = menu->addAction(text, QKeySequence(keys), this, act);
        action->setObjectName(name);
        action->setToolTip(action->iconText() + " (" + keys + ")");
        if (symbol) {
            symbols_.emplace_back(action, *symbol);
            addAction(action);
        }
        return action;
    };
    const auto step = [this](Frame by) {
        set_playing(false);
        workspace_.set_frame(workspace_.frame() + by);
    };
    add("previous_frame", "&Previous Frame", "Ctrl+Left", Symbol::step_back, [=] { step(-1); });
    play_ = add("play", "Play or Pa&use", "Space", Symbol::play, [this] { set_playing(!ticker_.isActive()); });
    add("next_frame", "&Next Frame", "Ctrl+Right", Symbol::step_forward, [=] { step(1); });
    add("go_to_frame", "&Go to Frame", "Ctrl+G", {}, [this] {
        set_playing(false);
        frame_->setFocus();
        frame_->selectAll();
    });
    menu->addSeparator();
    addSeparator();
    add("previous_difference", "Pre&vious Difference", "Alt+Up", Symbol::previous_difference,
        [this] { go_to_difference(false); });
    add("next_difference", "Next &Difference", "Alt+Down", Symbol::next_difference, [this] { go_to_difference(true); });
    QAction* first = add("first_divergence", "&First Divergence", "Alt+Home", {},
                         [=, this] { step(workspace_.document()->landing() - workspace_.frame()); });
    addAction(first);
    connect(&workspace_, &Workspace::document_changed, first,
            [=, this] { first->setEnabled(!workspace_.document()->differences.empty()); });
}

void Transport::add_fields() {
    addSeparator();
    addWidget(new QLabel(" Frame "));
    frame_->setObjectName("frame");
    frame_->setAlignment(Qt::AlignRight);
    frame_->setFixedWidth(fontMetrics().horizontalAdvance("000000000") + 8);
    connect(frame_, &QLineEdit::returnPressed, this, &Transport::go_to_typed_frame);
    addWidget(frame_);
    addWidget(position_);
    addWidget(new QLabel("Speed "));
    speed_->setObjectName("speed");
    speed_->setFocusPolicy(Qt::TabFocus);
    for (const double speed : {0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 16.0, 64.0})
        speed_->addItem(QString("%1×").arg(speed), speed);
    speed_->setCurrentText("1×");
    addWidget(speed_);
}

void Transport::go_to_difference(bool next) {
    set_playing(false);
    if (const auto frame = workspace_.difference(next)) return workspace_.set_frame(*frame);
    Q_EMIT workspace_.remarked(next ? "No new difference after this frame." : "No difference before this frame.");
}

void Transport::go_to_typed_frame() {
    bool is_number = false;
    const Frame frame = frame_->text().remove(',').toLongLong(&is_number);
    // Without the focus in a text field, the keys for stepping and playing work again.
    frame_->clearFocus();
    if (is_number) workspace_.set_frame(frame);
    if (!is_number || frame != workspace_.frame()) {
        const FrameRange extent = workspace_.document()->extent;
        Q_EMIT workspace_.remarked(QString("The frames go from %1 to %2.").arg(extent.first).arg(extent.last));
    }
    show_frame();
}

void Transport::set_playing(bool playing) {
    if (playing == ticker_.isActive()) return;
    const FrameRange extent = workspace_.document()->extent;
    if (playing && workspace_.frame() == extent.last) workspace_.set_frame(extent.first);
    playing ? ticker_.start() : ticker_.stop();
    since_advance_.start();
    owed_ = 0;
    draw_icons();
}

void Transport::advance() {
    const Document& document = *workspace_.document();
    owed_ +=
        static_cast<double>(since_advance_.restart()) / 1000 * document.tick_rate() * speed_->currentData().toDouble();
    const double whole = std::floor(owed_);
    owed_ -= whole;
    workspace_.set_frame(workspace_.frame() + static_cast<Frame>(whole));
    if (workspace_.frame() == document.extent.last) set_playing(false);
}

void Transport::show_frame() {
    const Frame frame = workspace_.frame();
    if (!frame_->hasFocus() || !frame_->isModified()) {
        // A frame may arrive between Ctrl+G and the first digit, which must still replace the number.
        const bool selected = frame_->hasSelectedText();
        frame_->setText(QString::number(frame));
        if (selected) frame_->selectAll();
    }
    const Document& document = *workspace_.document();
    QString text = QString("of %1").arg(document.extent.last);
    if (document.facts.front().info.tick_rate > 0) {
        const double seconds = static_cast<double>(frame) / document.tick_rate();
        text += QString("    %1:%2").arg(frame / document.tick_rate() / 60).arg(std::fmod(seconds, 60), 5, 'f', 2, '0');
    }
    if (const FrameViewPtr& view = workspace_.view(); view && view->frame == frame) {
        const auto& head = view->states->sides().front().head;
        if (head && head->label) text += QString("    the game calls it %1").arg(*head->label);
    }
    position_->set_text(text);
}

void Transport::draw_icons() {
    for (const auto& [action, symbol] : symbols_) {
        action->setIcon(icon_of(action == play_ && ticker_.isActive() ? Symbol::pause : symbol));
    }
}

}  // namespace forkpoint::gui
