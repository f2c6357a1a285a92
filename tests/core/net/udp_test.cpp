#include <gmock/gmock.h>

#include <forkpoint/enet_transport.hpp>
#include <thread>

#include "tests/core/net/rig/arena.hpp"

namespace forkpoint::rig {
namespace {

TEST(Udp, TwoPeersPlay) {
    auto a = EnetTransport::listen("127.0.0.1:0");
    auto b = EnetTransport::listen("127.0.0.1:0");
    const auto port = (*a)->port();
    Node x(std::move(*a), {});
    Node y(std::move(*b), {});
    x.mesh->host();
    y.mesh->join("127.0.0.1:" + std::to_string(port));
    for (int i = 0; i < 20000 && x.mesh->verified_frame() < 300; ++i) {
        x.step();
        y.step();
        std::this_thread::sleep_for(1ms);
    }
    EXPECT_GE(x.mesh->verified_frame(), 300);
    EXPECT_EQ(disagreement(x, y), "");
}

}  // namespace
}  // namespace forkpoint::rig
