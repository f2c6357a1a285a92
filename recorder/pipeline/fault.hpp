#pragma once

#include <atomic>
#include <forkpoint/status.hpp>

#include "formats/error.hpp"

namespace forkpoint::detail {

/// The first thing that went wrong. Any thread may set it or read it, with no lock.
class Fault {
public:
    void set(Status status) {
        if (claimed_.exchange(true)) return;
        status_ = std::move(status);
        ready_.store(true, std::memory_order_release);
    }

    Status get() const { return ready_.load(std::memory_order_acquire) ? status_ : Status(); }

    /// Runs `work`, and keeps what it throws. Returns whether it ran to its end.
    template <class Work>
    bool guard(Work&& work) {
        try {
            work();
            return true;
        } catch (const formats::Error& error) {
            set(error.status());
        } catch (const std::bad_alloc&) {
            set({Code::limit, "the recorder ran out of memory"});
        } catch (const std::exception& error) {
            set({Code::io, std::string("the recorder failed: ") + error.what()});
        }
        return false;
    }

private:
    std::atomic<bool> claimed_ = false;
    std::atomic<bool> ready_ = false;
    Status status_;
};

}  // namespace forkpoint::detail
