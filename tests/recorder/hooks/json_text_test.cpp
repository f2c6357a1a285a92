// States that a game hands over as JSON text.

#include <gtest/gtest.h>

#include <cfenv>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/json_state.hpp>

#include "formats/queue/state_form.hpp"

namespace forkpoint {
namespace {

class JsonText : public testing::Test {
protected:
    Bytes stored(std::string_view text) {
        Bytes given(detail::bytes_of(text).begin(), detail::bytes_of(text).end());
        Bytes state;
        unmapped.clear();
        EXPECT_TRUE(form.store(given, state, unmapped)) << text;
        return state;
    }

    detail::StateForm form = detail::StateForm::json_text();
    Bytes unmapped;
};

TEST_F(JsonText, IsReadAlikeInEveryRoundingModeAndLeavesTheModeAlone) {
    const char* text = "[0.3,0.1,-0.7,1e23,5e-324,0.30000000000000004,123456.789e-3]";
    const Bytes expected = stored(text);
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        const Bytes state = stored(text);
        const int after = std::fegetround();
        std::fesetround(FE_TONEAREST);
        EXPECT_EQ(state, expected);
        EXPECT_EQ(after, mode);
    }
}

TEST_F(JsonText, TellsApartWhatALogDoes) {
    EXPECT_NE(stored("170141183460469231731687303715884105727"), stored("170141183460469231731687303715884105726"));
    EXPECT_NE(stored("0.3333333333333333333333333333"), stored("0.3333333333333333333333333334"));
    EXPECT_NE(stored("-0"), stored("0"));
}

TEST_F(JsonText, IsStoredAsTheSameValueInAnNlohmannJsonWouldBe) {
    const char* text = R"({"z":[1,1.0,-7,2.5e-3,1e300,0.10000000000000001,-0.0,18446744073709551615,1e19],)"
                       R"("a":{"é\n\ud83d\ude00":null,"":[true,false,[],{}]}})";
    EXPECT_EQ(stored(text), encode(nlohmann::json::parse(text)));
    EXPECT_TRUE(unmapped.empty());
}

TEST_F(JsonText, AReplayGetsLongNumbersBackAsNumbersAndStringsAsStrings) {
    const std::string text =
        R"({"a":["170141183460469231731687303715884105727",170141183460469231731687303715884105727],)"
        R"("b":"\ud83d\u0001","c":[NaN,-Infinity,-0.0,0.3333333333333333333333333333]})";
    const Bytes state = stored(text);
    EXPECT_EQ(detail::text_of(*form.restore(state, unmapped)), text);
}

}  // namespace
}  // namespace forkpoint
