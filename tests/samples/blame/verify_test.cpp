// `forkpoint verify` on every bug of samples/blame that a replay runs into.

#include <gmock/gmock.h>

#include "tests/samples/blame/match.hpp"

namespace forkpoint::test::blame {
namespace {

std::vector<const Bug*> bugs_in_replays() {
    std::vector<const Bug*> bugs;
    for (const Bug& bug : all_bugs()) {
        if (bug.has_line && bug.naming != Naming::candidate) bugs.push_back(&bug);
    }
    return bugs;
}

class VerifyGallery : public testing::TestWithParam<std::size_t> {};

TEST_P(VerifyGallery, FailsTheFaultyBuildAndPassesTheMendedOne) {
    const Bug& bug = *bugs_in_replays().at(GetParam());
    const bool has_session = bug.game == "convoy" && bug.needs != Needs::own_netcode && bug.needs != Needs::late_join;
    const auto match = desynced_match(bug, {program(bug.game), 11, has_session && bug.name.size() % 2 == 1});
    SCOPED_TRACE(match->recipe());
    const Output faulty = match->verify(bug.name);
    ASSERT_EQ(faulty.exit_code, 1) << faulty.out << faulty.err;
    const nlohmann::json verdict = nlohmann::json::parse(faulty.out).at("verdict");
    EXPECT_EQ(verdict.at("cause"), bug.cause);
    EXPECT_EQ(verdict.at("mechanism").is_null() ? "" : verdict["mechanism"], bug.mechanism);
    const Output mended = match->verify("none");
    EXPECT_EQ(mended.exit_code, 0) << mended.out << mended.err;
}

INSTANTIATE_TEST_SUITE_P(Blame, VerifyGallery, testing::Range(std::size_t{0}, bugs_in_replays().size()),
                         [](const auto& each) {
                             const Bug& bug = *bugs_in_replays().at(each.param);
                             std::string name = bug.game + '_' + bug.name;
                             std::ranges::replace(name, '-', '_');
                             return name;
                         });

}  // namespace
}  // namespace forkpoint::test::blame
