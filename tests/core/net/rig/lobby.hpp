#pragma once

#include <forkpoint/transport.hpp>
#include <utility>

namespace forkpoint::rig {

/// Names those who asked before, and only once, as a tracker does.
class Lobby final : public Rendezvous {
public:
    explicit Lobby(std::vector<std::string> addresses) : addresses_(std::move(addresses)) {}
    std::optional<std::vector<std::string>> poll(std::chrono::microseconds) override {
        return std::exchange(addresses_, std::nullopt);
    }
    Status status() const override { return {}; }

private:
    std::optional<std::vector<std::string>> addresses_;
};

}  // namespace forkpoint::rig
