#include <gmock/gmock.h>

#include "tests/core/net/rig/arena.hpp"

namespace forkpoint::rig {
namespace {

TEST(Play, TwoPeersRollBackAndAgree) {
    Arena arena;
    arena.start(2);
    arena.run(600);
    EXPECT_EQ(arena.trouble(), "");
    EXPECT_EQ(arena[0].mesh->name(), "A");
    EXPECT_EQ(arena[1].mesh->name(), "B");
    EXPECT_THAT(arena[1].mesh->local_players(), testing::ElementsAre(1));
    for (const Node& node : arena.nodes) {
        EXPECT_GT(node.session().final_frame(), 580);
        EXPECT_GT(node.session().stats().rollbacks, 30);
    }
}

}  // namespace
}  // namespace forkpoint::rig
