#pragma once

#include <forkpoint/transport.hpp>
#include <memory>

namespace forkpoint {

/// What a path does to each packet, one way. Later versions add members at the end.
struct NetworkConditions {
    std::chrono::microseconds latency{0};
    /// Up to this much is added to the latency. Packets keep their order.
    std::chrono::microseconds jitter{0};
    /// Chances from 0 to 1. A lost reliable message is sent again, and so comes late.
    double loss = 0;
    double duplication = 0;
    /// The chance that an unreliable message is held back, so that later ones overtake it.
    double reordering = 0;
};

/// A network in one process, on simulated time. The same seed and calls give the same run on every platform.
class SimulatedNetwork {
public:
    explicit SimulatedNetwork(std::uint64_t seed, const NetworkConditions& conditions = {});

    /// Adds a machine under any name. Destroying the result is a crash: the others just hear no more from it.
    std::unique_ptr<Transport> add(const std::string& address);

    /// Moves the clock of every transport on.
    void advance(std::chrono::microseconds time);
    std::chrono::microseconds now() const;

    /// Sets the conditions of the path from one address to another, in that direction only.
    void set_conditions(const std::string& from, const std::string& to, const NetworkConditions& conditions);
    /// Cuts these addresses off from all others, until heal().
    void partition(const std::vector<std::string>& side);
    void heal();

private:
    class Impl;
    class Endpoint;
    std::shared_ptr<Impl> impl_;
};

}  // namespace forkpoint
