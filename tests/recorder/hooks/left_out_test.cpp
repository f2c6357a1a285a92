// The members that a game leaves out of its state, as candidates.

#include <forkpoint/hooks.hpp>

#include "core/state/hidden_members.hpp"
#include "tests/recorder/hooks/fixture.hpp"

namespace forkpoint {
namespace left_out {

using analysis::Cause;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Pair;

struct Twig {
    std::int32_t length = 0;
    const char* sprite = nullptr;
    std::vector<Twig> twigs;
};
FORKPOINT_FIELDS(Twig, length, local(sprite), twigs)

struct Weather {
    double sway = 0;
};
FORKPOINT_FIELDS(Weather, local(sway))

struct Orchard : Weather {
    std::map<std::uint32_t, std::optional<Twig>> trees;
    std::int32_t apples = 0;
    std::int32_t cache = 0;
};
FORKPOINT_FIELDS(Orchard, base(Weather), trees, apples, skip(cache))

struct Bare {
    std::int32_t apples = 0;
};
FORKPOINT_FIELDS(Bare, apples)

struct Decked {
    std::int32_t apples = 0;
    void* ladder = nullptr;
    float shine = 0;
};
FORKPOINT_FIELDS(Decked, apples, skip(ladder), local(shine))

class LeftOut : public test::TwoFiles {
protected:
    /// Runs one tick twice, with another result.
    analysis::Comparison contradiction() const {
        HookRecorder<Orchard, std::uint8_t> recorder(file(0), {.prediction_window = 1});
        Orchard orchard;
        recorder.save(0, orchard);
        for (int pass = 0; pass < 4; ++pass) {
            if (pass == 1) recorder.load(0);
            recorder.advance(std::array<std::uint8_t, 1>{});
            orchard.apples = ++orchard.cache;
            recorder.observe(orchard);
        }
        EXPECT_TRUE(recorder.close());
        return analysis::compare({track(0)});
    }

    static std::vector<std::string> candidates(const analysis::Comparison& comparison) {
        std::vector<std::string> names;
        for (const analysis::Variable& variable : comparison.verdict.variables) {
            EXPECT_FALSE(variable.proven);
            names.push_back(variable.name);
        }
        return names;
    }
};

TEST_F(LeftOut, MembersAreRecordedByPathAndChangeNoSchema) {
    EXPECT_THAT(detail::hidden_member_entries(*detail::schema_of<Orchard>()),
                ElementsAre(Pair("local_pointers", "trees[*].sprite"), Pair("local_values", "sway"),
                            Pair("skipped_members", "cache")));
    EXPECT_EQ(detail::schema_of<Decked>()->text(), detail::schema_of<Bare>()->text());
    EXPECT_THAT(detail::hidden_member_entries(*detail::schema_of<Bare>()), IsEmpty());
}

TEST_F(LeftOut, WhatALoadPutsBackIsACandidateOnlyWhereNoLoadIsAtFault) {
    analysis::Comparison result = contradiction();
    EXPECT_THAT(candidates(result), ElementsAre("cache", "trees[*].sprite"));
    const auto with = [&](Cause cause) {
        result.verdict.cause = cause;
        analysis::suspect_what_is_left_out(result, {track(0)});
        return candidates(result);
    };
    EXPECT_THAT(with(Cause::snapshot_incomplete), ElementsAre("cache", "trees[*].sprite"));
    EXPECT_THAT(with(Cause::build_differs), IsEmpty());
    EXPECT_THAT(with(Cause::seat_dependent), ElementsAre("cache", "sway", "trees[*].sprite"));
    result.verdict.note("adoption-reproduces", "");
    EXPECT_THAT(with(Cause::snapshot_incomplete), ElementsAre("cache", "sway", "trees[*].sprite"));
}

TEST_F(LeftOut, CandidatesStandBesideTheTracersAndGiveWayToAProof) {
    analysis::Comparison result = contradiction();
    std::vector<analysis::Variable>& variables = result.verdict.variables;
    variables.insert(variables.begin(), {.name = "next_id", .values = {"4"}});
    analysis::suspect_what_is_left_out(result, {track(0)});
    EXPECT_THAT(candidates(result), ElementsAre("next_id", "cache", "trees[*].sprite"));
    variables.front().proven = true;
    analysis::suspect_what_is_left_out(result, {track(0)});
    EXPECT_EQ(variables.size(), 1U);
    EXPECT_EQ(std::ranges::count(result.verdict.findings, "left-out", &analysis::Finding::code), 0);
}

TEST_F(LeftOut, ALayoutsLocalPointerAndTheBytesOutsideItThatDifferedAreCandidates) {
    using Words = std::array<std::uint64_t, 4>;
    const Layout layout = *Layout::make(sizeof(Words), {{"apples", LayoutKind::unsigned_int, 0, 8},
                                                        {.name = "pool", .offset = 8, .size = 8, .local = true},
                                                        {.name = "blink", .offset = 16, .size = 1, .local = true}});
    for (const Player seat : {0, 1}) {
        HookRecorder<ByteView> recorder(file(seat), {.prediction_window = 0, .layout = layout});
        Words words{};
        for (Frame frame = 0; frame < 20; ++frame) {
            if (frame == 5) words[3] = seat;
            recorder.save(frame, std::as_bytes(std::span(words)));
            if (frame == 10 && seat == 1) {
                words[0] = 1;
                recorder.load(frame);
                recorder.observe(std::as_bytes(std::span(words)));
            }
            recorder.advance({});
        }
    }
    EXPECT_EQ(compare().verdict.cause, Cause::snapshot_incomplete);
    EXPECT_THAT(candidates(compare()), ElementsAre("state+24", "pool"));
}

TEST(PathList, IsCutWhereItIsTooLong) {
    std::vector<LayoutField> fields;
    for (std::size_t i = 0; i < 40; ++i) {
        fields.push_back({.name = "m" + std::to_string(i), .offset = i, .size = 1, .local = true});
    }
    fields.push_back({"hp", LayoutKind::unsigned_int, 40, 1});
    detail::SchemaBuilder builder;
    const detail::TypeId root = builder.add(Layout::make(41, fields)->describe(builder));
    const auto entries = detail::hidden_member_entries(*builder.finish(root));
    EXPECT_TRUE(entries.at("local_values").ends_with("m31, ..."));
    EXPECT_EQ(detail::hidden_members(entries, detail::Hiding::local_value).size(), 32U);
    EXPECT_THAT(detail::hidden_members({{"local_values", ", a, , ..., b, "}}, detail::Hiding::local_value),
                ElementsAre("a", "b"));
}

}  // namespace left_out
}  // namespace forkpoint
