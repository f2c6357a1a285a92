#pragma once

#include <chrono>
#include <forkpoint/xorshift.hpp>
#include <map>

namespace forkpoint {

/// Later versions add members at the end.
struct LinkOptions {
    /// One way.
    std::chrono::milliseconds latency{0};
    /// Each message takes from 0 to this much longer.
    std::chrono::milliseconds jitter{0};
    /// The share of messages that is lost, from 0 to 1.
    double loss = 0;
    /// Send a lost message again a round trip later, as a reliable channel does. A session needs every input.
    bool resend = false;
    /// Let messages overtake each other. Otherwise a message waits for the one before it in its direction.
    bool reorder = false;
    std::uint64_t seed = 1;
};

/// A seeded bad connection between any number of endpoints in one process, on the caller's clock.
template <class Message>
class SimulatedLink {
public:
    using Time = std::chrono::nanoseconds;

    explicit SimulatedLink(const LinkOptions& options = {}) : options_(options), random_(options.seed) {}

    /// Applies to messages sent from now on. The seed is not read again.
    void set_options(const LinkOptions& options) { options_ = options; }

    void send(std::size_t from, std::size_t to, Message message, Time now) {
        Time due = now + options_.latency;
        if (options_.jitter.count() > 0) due += std::chrono::milliseconds(random_.below(options_.jitter.count() + 1));
        while (options_.loss > 0 && static_cast<double>(random_.below(1'000'000)) < options_.loss * 1e6) {
            if (!options_.resend || options_.loss >= 1) return;
            due += 2 * options_.latency + options_.jitter;
        }
        Time& latest = latest_due_[{from, to}];
        latest = std::max(latest, due);
        in_flight_[to].emplace(options_.reorder ? due : latest, std::move(message));
    }

    /// The next message for `to` that is due by `now`.
    std::optional<Message> receive(std::size_t to, Time now) {
        auto& queue = in_flight_[to];
        if (queue.empty() || queue.begin()->first > now) return {};
        return std::move(queue.extract(queue.begin()).mapped());
    }

private:
    LinkOptions options_;
    XorShift random_;
    std::map<std::size_t, std::multimap<Time, Message>> in_flight_;
    std::map<std::pair<std::size_t, std::size_t>, Time> latest_due_;
};

}  // namespace forkpoint
