#pragma once

#include <QObject>
#include <QThreadPool>
#include <atomic>

#include "formats/base/error.hpp"

namespace forkpoint::gui {

/// One background thread on which the newest job evicts older ones. Call it from the GUI thread only.
class Worker : public QObject {
    Q_OBJECT

public:
    /// Hands a job's result over. It runs on the GUI thread, unless the job was cancelled meanwhile.
    using Delivery = std::function<void()>;
    /// Runs on the worker's thread, and may throw. It learns of its cancellation by reporting progress.
    using Job = std::function<Delivery(const formats::Progress&)>;

    Worker();
    /// Cancels the running job and waits for it.
    ~Worker() override;

    /// Cancels all earlier jobs.
    void submit(Job job);
    /// Drops waiting jobs but lets the running one deliver, so that a stream of requests still shows results.
    void submit_next(Job job);
    void cancel();
    bool busy() const { return busy_; }

Q_SIGNALS:
    void busy_changed(bool busy);
    void progressed(const QString& activity, double done);
    void cancelled();
    void failed(const QString& message);

private:
    void run(const Job& job, std::uint64_t ticket);
    /// Runs `action` on the GUI thread if the job is still wanted by then.
    void post(std::uint64_t ticket, Delivery action);
    void set_busy(bool busy);

    std::uint64_t newest_ = 0;
    std::atomic<std::uint64_t> oldest_wanted_ = 0;
    bool busy_ = false;
    QThreadPool pool_;
};

}  // namespace forkpoint::gui
