#include "inspector/gui/data/worker.hpp"

#include <QElapsedTimer>

#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {

Worker::Worker() {
    pool_.setMaxThreadCount(1);
    // The thread owns copies of the tracks, with their caches, so it must stay the same one.
    pool_.setExpiryTimeout(-1);
}

Worker::~Worker() {
    oldest_wanted_ = newest_ + 1;
    pool_.clear();
    pool_.waitForDone();
}

void Worker::submit(Job job) {
    oldest_wanted_ = newest_ + 1;
    submit_next(std::move(job));
}

void Worker::submit_next(Job job) {
    pool_.clear();
    pool_.start([this, job = std::move(job), ticket = ++newest_] { run(job, ticket); });
    set_busy(true);
}

void Worker::cancel() {
    oldest_wanted_ = newest_ + 1;
    pool_.clear();
    if (busy_) Q_EMIT cancelled();
    set_busy(false);
}

void Worker::run(const Job& job, std::uint64_t ticket) {
    QElapsedTimer since_report;
    const formats::Progress progress = [&](std::string_view activity, double done) {
        if (!since_report.isValid() || since_report.hasExpired(50)) {
            since_report.start();
            post(ticket, [this, text = shown(activity), done] { Q_EMIT progressed(text, done); });
        }
        return ticket >= oldest_wanted_;
    };
    Delivery delivery;
    try {
        delivery = job(progress);
    } catch (const std::exception& error) {
        delivery = [this, message = shown_lines(error.what())] { Q_EMIT failed(message); };
    }
    post(ticket, [this, ticket, delivery = std::move(delivery)] {
        if (ticket == newest_) set_busy(false);
        delivery();
    });
}

void Worker::post(std::uint64_t ticket, Delivery action) {
    auto if_wanted = [this, ticket, action = std::move(action)] {
        if (ticket >= oldest_wanted_) action();
    };
    QMetaObject::invokeMethod(this, std::move(if_wanted), Qt::QueuedConnection);
}

void Worker::set_busy(bool busy) {
    if (std::exchange(busy_, busy) != busy) Q_EMIT busy_changed(busy);
}

}  // namespace forkpoint::gui
