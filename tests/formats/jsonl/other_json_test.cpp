// This setting gives nlohmann::json another name for the linker, as another version of the library does.
#define JSON_DIAGNOSTICS 1

#include <gtest/gtest.h>

#include <forkpoint/json_state.hpp>

#include "core/state/value.hpp"

namespace forkpoint {
namespace {

TEST(JsonState, WorksWithAnotherBuildOfTheJsonLibrary) {
    const nlohmann::json state{{"hp", {1, 2.5}}};
    const Bytes bytes = encode(state);
    EXPECT_EQ(detail::describe(detail::schema_of<nlohmann::json>(), bytes), "{hp: [1, 2.5]}");
    nlohmann::json restored;
    ASSERT_TRUE(detail::decode_whole(bytes, restored));
    EXPECT_EQ(restored, state);
}

}  // namespace
}  // namespace forkpoint
