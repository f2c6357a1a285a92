#include "formats/import/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace forkpoint::formats {

void side_by_side(std::size_t count, unsigned threads, std::string_view activity, const Progress& progress,
                  const std::function<void(std::size_t, const Progress&)>& job) {
    constexpr std::chrono::milliseconds between_reports{50};
    std::atomic<std::size_t> next{0};
    std::atomic<std::size_t> done{0};
    std::atomic<bool> stopping{false};
    std::exception_ptr failure;
    // While every job has a thread, how far one has come is how far all have.
    std::atomic<double> share{0};
    const Progress keep_going = [&](std::string_view, double own) {
        if (count <= threads && own > share.load(std::memory_order_relaxed) + 0.01) share = own;
        return !stopping;
    };
    const auto guarded = [&](const auto& work) {
        try {
            work();
        } catch (...) {
            if (!stopping.exchange(true)) failure = std::current_exception();
        }
    };
    const auto work = [&] {
        for (std::size_t index = 0; !stopping && (index = next++) < count; ++done) job(index, keep_going);
    };
    std::vector<std::future<void>> workers(std::min<std::size_t>(count, threads));
    for (std::future<void>& worker : workers) worker = std::async(std::launch::async, guarded, work);
    for (const std::future<void>& worker : workers) {
        do {
            guarded([&] {
                report_progress(progress, activity,
                                std::max<double>(share, static_cast<double>(done) / static_cast<double>(count)));
            });
        } while (worker.wait_for(between_reports) != std::future_status::ready);
    }
    if (failure) std::rethrow_exception(failure);
}

}  // namespace forkpoint::formats
