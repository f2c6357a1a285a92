#include <forkpoint/detail/hash.hpp>

#include "formats/recording/derived.hpp"
#include "tests/formats/recording/recording_test.hpp"

namespace forkpoint::formats {
namespace {

using detail::Origin;
using test::whole_track;

using Recording = RecordingTest;
using Copies = RecordingTest;
using Pack = RecordingTest;

detail::Step pass_emitting(const std::string& names) {
    detail::Step pass;
    for (const char name : names) pass.records.push_back({.kind = detail::RecordKind::event, .name = {name}});
    return pass;
}

std::string fates_in(const detail::FrameRecord& frame) {
    std::string text;
    for (const EventEntry& event : events_of(frame)) text += event.record.name + "+-?"[static_cast<int>(event.fate)];
    return text;
}

TEST_F(Recording, GivesBackEverythingThatWasWritten) {
    for (const std::uint64_t seed : {1, 2, 3}) {
        Match match = test::make_match(seed, static_cast<Frame>(seed) * 300 - 700, 600);
        match.gaps = {{{900, 910}, true, "the queue was full"}};
        const Track track = only_track(test::write_matches(scratch_ / std::to_string(seed), {match}));
        EXPECT_EQ(listing(track.info()), listing(match.info));
        EXPECT_EQ(listing(test::frames_of(track)), listing(match.frames));
        EXPECT_EQ(listing(track.notes()), listing(match.notes));
        EXPECT_EQ(listing(track.conflicts()), listing(match.conflicts));
        EXPECT_EQ(listing(track.gaps()), listing(match.gaps));
        EXPECT_TRUE(track.warnings().empty());
    }
}

TEST_F(Recording, CommitsChangeNothingButWhenItCanBeRead) {
    const Match match = test::make_match(1, 0, 600);
    Writer writer(scratch_ / "often");
    test::add_match(writer, match, 61);
    writer.finish();
    EXPECT_EQ(listing(only_track(scratch_ / "often")), listing(written({match})));
}

TEST_F(Recording, ReadsFramesInAnyOrder) {
    const Match match = test::make_match(4, 0, 300);
    const Track track = written({match});
    for (Frame frame = 299; frame >= 0; --frame) ASSERT_EQ(listing(*track.read(frame)), listing(match.frames[frame]));
    for (Frame i = 0; i < 300; ++i)
        ASSERT_EQ(listing(*track.read(i * 113 % 300)), listing(match.frames[i * 113 % 300]));
    EXPECT_FALSE(track.read(-1));
    EXPECT_FALSE(track.read(INT64_MAX));
}

TEST_F(Recording, DecodesOnlyThePartsAskedFor) {
    const Track track = written({test::make_match(1, 0, 10)});
    const auto steps = track.read(3, {.state = false, .records = false});
    EXPECT_TRUE(!steps->state && steps->inputs && steps->last_pass()->records.empty() && !steps->detailed);
    const auto state = track.read(3, {.steps = false, .records = false});
    EXPECT_TRUE(state->state && !state->inputs && state->steps.empty());
}

TEST_F(Recording, HoldsSparseFramesAndFramesWithOnlyAChecksum) {
    Match match;
    for (const Frame frame : {Frame{-5}, Frame{0}, Frame{2}, Frame{3}, Frame{1000}, Frame{1} << 60}) {
        match.frames.push_back(test::frame_with(frame, test::random_bytes(frame, frame == 3 ? 0 : 9)));
    }
    match.frames[4] = {.head = {.frame = 1000, .final = true, .checksum = 0}};
    const Track track = written({match});
    EXPECT_EQ(listing(test::frames_of(track)), listing(match.frames));
    EXPECT_FALSE(track.read(1));
    const Frame far = Frame{1} << 60;
    EXPECT_EQ(track.state_ranges(), (std::vector<FrameRange>{{-5, -5}, {0, 0}, {2, 3}, {far, far}}));
    EXPECT_EQ(track.extents(), (std::vector<FrameRange>{{-5, -5}, {0, 3}, {1000, 1000}, {far, far}}));
    EXPECT_TRUE(track.gaps().empty());
    EXPECT_EQ(track.name(), "a m\xc3\xa4tch");
}

TEST_F(Recording, ListsInputChangesRollbacksAndEventsAsPlainRows) {
    const auto input = [](Player player, char key) {
        return detail::PlayerInput{player, {static_cast<std::byte>(key)}};
    };
    const auto load = [](Frame from, detail::LoadCause cause) {
        return detail::Step{.kind = detail::StepKind::load, .from = from, .cause = cause, .player = 1};
    };
    Match match;
    match.frames = {{.head = {0, true}, .inputs = {{input(0, 'a'), input(1, 'b')}}},
                    {.head = {1, true}, .inputs = {{input(0, 'a'), input(1, 'c')}}},
                    {.head = {2, true}, .inputs = {{input(1, 'c'), input(5, 'd')}}},
                    {.head = {3, false}, .steps = {load(9, detail::LoadCause::adoption), pass_emitting("z")}}};
    match.frames[1].steps = {pass_emitting("x"), load(5, detail::LoadCause::query), pass_emitting("y")};
    const Track track = written({match});

    test::Sql sql(path_);
    EXPECT_EQ(sql("SELECT frame, player, data FROM inputs"), "0|0|a\n0|1|b\n1|1|c\n2|0|\n2|5|d");
    EXPECT_EQ(sql("SELECT frame, name, fate FROM events"), "1|y|confirmed\n1|x|cancelled\n3|z|pending");
    EXPECT_EQ(sql("SELECT frame, from_frame, cause FROM rollbacks"), "1|5|query");
    EXPECT_EQ(sql("PRAGMA journal_mode; PRAGMA user_version; PRAGMA integrity_check"), "delete\n1\nok");

    EXPECT_EQ(listing(track.input_changes({2, 9})), "input 2 player 0 left\ninput 2 player 5 x64\n");
    EXPECT_EQ(listing(track.rollbacks({1, 1})), "rollback 1 from 5 query player 1 site -\n");
    EXPECT_EQ(track.events({0, 2}).size(), 2U);
    EXPECT_EQ(track.summary().frames, (FrameRange{0, 2}));
    EXPECT_EQ(track.summary().last_recorded, 3);
    EXPECT_EQ(track.summary().rollbacks, 1);
    EXPECT_EQ(track.summary().longest_rollback, 4);
}

TEST(Events, AreCountedOverAllPasses) {
    detail::FrameRecord frame{.steps = {pass_emitting("aab"), pass_emitting("bc"), pass_emitting("add")}};
    EXPECT_EQ(fates_in(frame), "a?d?d?b-c-a-");
    frame.inputs.emplace();
    EXPECT_EQ(fates_in(frame), "a+d+d+b-c-a-");
}

TEST_F(Recording, DigestsCoverWhatHealthyPeersShareAndNothingElse) {
    const Match match = test::make_match(1, 0, 520);
    const std::vector<BlockDigest> digests = written({match}).digests();
    ASSERT_EQ(digests.size(), 3U);
    EXPECT_EQ(digests[1].frames, (FrameRange{256, 511}));
    EXPECT_EQ(digests[2].frames, (FrameRange{512, 518}));

    int files = 0;
    const auto still_equal = [&](const std::function<void(detail::FrameRecord&)>& change) {
        Match other = test::light_copy(match);
        change(other.frames[301]);
        const auto changed = only_track(test::write_matches(scratch_ / std::to_string(++files), {other})).digests();
        EXPECT_EQ(changed[0], digests[0]);
        return changed[1] == digests[1];
    };
    EXPECT_TRUE(still_equal([](auto& frame) { frame.steps.insert(frame.steps.begin(), pass_emitting("q")); }));
    EXPECT_FALSE(still_equal([](auto& frame) { frame.steps.push_back(pass_emitting("q")); }));
    EXPECT_FALSE(still_equal([](auto& frame) { *frame.head.hash ^= 1; }));
    EXPECT_FALSE(still_equal([](auto& frame) { *frame.head.checksum ^= 1; }));
    EXPECT_FALSE(still_equal([](auto& frame) { frame.head.final = false; }));
}

TEST_F(Recording, JoinsGapsThatArrivedInPieces) {
    Match match = test::make_match(1, 0, 10);
    match.gaps = {{{20, 29}, true, "full"}, {{10, 19}, true, "full"}, {{30, 39}, false, "full"}};
    EXPECT_EQ(listing(written({match}).gaps()), "gap 10 29 states only 1 'full'\ngap 30 39 states only 0 'full'\n");
}

TEST_F(Recording, NeverReplacesAFileUnasked) {
    test::write_file(path_, "precious");
    EXPECT_EQ(test::failure_of([&] { Writer writer(path_); }).code(), Code::already_exists);
    EXPECT_EQ(test::read_file(path_), "precious");
    EXPECT_EQ(test::failure_of([&] { Writer writer(scratch_.path(), true); }).code(), Code::invalid_argument);
    EXPECT_TRUE(mentions(test::failure_of([&] { Writer writer(scratch_ / "no/such"); }).message(), "cannot write"));
    EXPECT_TRUE(test::failure_of([&] { Writer writer(path_, true); }).ok());
}

TEST_F(Recording, RefusesAFrameOutOfOrderAndGoesOn) {
    Writer writer(path_);
    const auto track = writer.add_track({});
    writer.append(track, test::frame_with(5, {}));
    EXPECT_EQ(test::failure_of([&] { writer.append(track, test::frame_with(5, {})); }).code(), Code::out_of_order);
    EXPECT_EQ(test::failure_of([&] { writer.append(track, test::frame_with(INT64_MAX, {})); }).code(), Code::limit);
    writer.append(track, test::frame_with(6, {}));
    writer.finish();
    EXPECT_EQ(only_track(path_).summary().frames, (FrameRange{5, 6}));
}

TEST_F(Recording, CanBeReadWhileItGrowsAndIsLabelledUnfinished) {
    const Match match = test::make_match(1, 0, 400);
    Writer writer(path_);
    const auto handle = writer.add_track(match.info);
    const auto append = [&](Frame first, Frame end) {
        for (Frame frame = first; frame < end; ++frame) writer.append(handle, detail::FrameRecord(match.frames[frame]));
        writer.commit();
    };
    append(0, 100);
    const std::string then = listing(only_track(path_));
    const Track early = only_track(path_);
    append(100, 400);
    writer.finish();

    EXPECT_EQ(listing(early), then);
    EXPECT_EQ(early.summary().last_recorded, 99);
    EXPECT_FALSE(early.summary().complete);
    ASSERT_EQ(early.warnings().size(), 1U);
    EXPECT_TRUE(mentions(early.warnings()[0], "unfinished"));
    EXPECT_TRUE(only_track(path_).summary().complete);
}

TEST_F(Recording, KeepsWhatItCouldNotCommitWhileAnotherProgramHeldTheFile) {
    const Match match = test::make_match(1, 0, 300);
    Writer writer(path_);
    test::add_match(writer, match);
    test::Sql sql(path_);
    sql("BEGIN; SELECT * FROM manifest");
    EXPECT_EQ(test::failure_of([&] { writer.commit(); }).code(), Code::timed_out);
    sql("COMMIT");
    writer.finish();
    EXPECT_EQ(listing(only_track(path_)), listing(only_track(test::write_matches(scratch_ / "calm", {match}))));
}

TEST_F(Recording, IgnoresTablesAndColumnsThatALaterVersionAdds) {
    const std::string before = listing(written({test::make_match(1, 0, 20)}));
    test::Sql{path_}(
        "CREATE TABLE video (x); ALTER TABLE spans ADD mood TEXT; UPDATE spans SET mood = 'good';"
        "ALTER TABLE events ADD loudness DEFAULT 11; CREATE INDEX by_name ON events (name)");
    EXPECT_EQ(listing(only_track(path_)), before);
    EXPECT_TRUE(check_recording(path_).findings.empty());
}

TEST_F(Copies, AnAlarmWindowAddsItsDetailToALightTrack) {
    const Match match = test::make_match(1, 0, 600);
    const Track full = only_track(test::write_matches(scratch_ / "full", {match}));
    const Track track = written({test::light_copy(match), test::part_of(match, {250, 270}, Origin::own)});
    for (Frame frame = 250; frame <= 270; ++frame) ASSERT_EQ(listing(*track.read(frame)), listing(match.frames[frame]));
    EXPECT_FALSE(track.read(249)->detailed);
    EXPECT_EQ(track.state_ranges(), (std::vector<FrameRange>{{0, 0}, {250, 270}}));
    EXPECT_EQ(track.heads(whole_track), full.heads(whole_track));
    EXPECT_EQ(track.digests(), full.digests());
    EXPECT_EQ(track.summary().rollbacks, full.summary().rollbacks);
    EXPECT_EQ(listing(track.rollbacks(whole_track)), listing(full.rollbacks(whole_track)));
    EXPECT_EQ(listing(track.events(whole_track)), listing(full.events(whole_track)));
    EXPECT_EQ(listing(track.input_changes(whole_track)), listing(full.input_changes(whole_track)));
}

TEST_F(Copies, EvidenceWithOnlyTheFinalPassKeepsTheOwnSchedule) {
    const Match match = test::make_match(1, 0, 40);
    Match evidence = test::part_of(match, {0, 30}, Origin::relayed);
    for (detail::FrameRecord& frame : evidence.frames) {
        frame.steps = {detail::Step(*frame.last_pass())};
        frame.steps[0].order = 0;
    }
    const Track track = written({evidence, test::light_copy(match)});
    EXPECT_EQ(track.info().origin, Origin::own);
    for (Frame frame = 0; frame <= 30; ++frame) {
        const auto merged = track.read(frame);
        ASSERT_EQ(merged->steps.size(), match.frames[frame].steps.size());
        EXPECT_EQ(listing(detail::FrameRecord{.steps = {merged->steps.back()}}),
                  listing(detail::FrameRecord{.steps = {match.frames[frame].steps.back()}}));
    }
}

TEST_F(Copies, ACopyWithAnotherHashFillsNothing) {
    const Match match = test::make_match(1, 0, 20);
    Match liar = test::part_of(match, {5, 5}, Origin::relayed);
    liar.frames[0].state->back() ^= std::byte{1};
    liar.frames[0].head.hash = detail::hash_bytes(*liar.frames[0].state);
    const Match light = test::light_copy(match);
    EXPECT_EQ(listing(*written({light, liar}).read(5)), listing(light.frames[5]));
}

TEST_F(Copies, ExtendTheTrackAndFillItsGapsButNotThoseThatDistrustFrames) {
    const Match match = test::make_match(1, 0, 100);
    Match own = test::part_of(match, {0, 59}, Origin::own);
    own.frames.erase(own.frames.begin() + 10, own.frames.begin() + 30);
    own.gaps = {{{10, 29}, false, "dropped"}, {{50, 59}, false, "rolled back too far"}};
    const Track track = written({own, test::part_of(match, {20, 80}, Origin::relayed)});
    EXPECT_EQ(listing(track.gaps()),
              "gap 10 19 states only 0 'dropped'\ngap 50 59 states only 0 'rolled back too far'\n");
    EXPECT_EQ(track.summary().frames, (FrameRange{0, 80}));
    EXPECT_EQ(track.heads(whole_track).size(), 71U);
    EXPECT_TRUE(track.digests().empty()) << "the own digest knows nothing of frames 20 to 29";
}

TEST_F(Copies, RelayedOnesFoldAcrossFilesAndOwnOnesStayApart) {
    const Match a = test::make_match(1, 0, 20);
    Match b = test::make_match(2, 0, 20);
    b.info.setup.peer = "B";
    test::write_matches(scratch_ / "a", {a, test::part_of(b, {5, 9}, Origin::relayed)});
    test::write_matches(scratch_ / "b", {test::light_copy(b)});
    Tracks all;
    for (const char* file : {"a", "b", "a"}) {
        for (Track& track : open_recording(scratch_ / file)) all.push_back(std::move(track));
    }
    const Tracks merged = merge_copies(std::move(all));
    ASSERT_EQ(merged.size(), 3U);
    EXPECT_EQ(merged[0].name() + merged[1].name() + merged[2].name(), "ABA (2)");
    EXPECT_EQ(merged[1].source(), scratch_ / "b");
    EXPECT_EQ(merged[1].read(7)->state, b.frames[7].state);
}

TEST_F(Pack, KeepsWholeTracksAsTheyAre) {
    Match b = test::make_match(2, 100, 300);
    b.info.setup.peer = "B";
    b.gaps = {{{0, 99}, false, "late"}};
    {
        Writer unfinished(scratch_ / "b");
        test::add_match(unfinished, b);
        unfinished.commit();
    }
    const Tracks tracks{written({test::make_match(1, 0, 300)}), only_track(scratch_ / "b")};
    pack(tracks, scratch_ / "both");
    EXPECT_EQ(listing(open_recording(scratch_ / "both")), listing(tracks));
}

TEST_F(Pack, CutDownKeepsWhatDiffAndReplayNeed) {
    Match match = test::make_match(1, 0, 140);
    const Track whole = written({match});
    pack({whole}, scratch_ / "cut", {std::vector<FrameRange>{{70, 75}}});
    const Track cut = only_track(scratch_ / "cut");

    EXPECT_EQ(cut.state_ranges(), (std::vector<FrameRange>{{0, 0}, {49, 49}, {70, 75}, {99, 99}}));
    EXPECT_EQ(cut.digests(), whole.digests());
    for (detail::FrameRecord& frame : match.frames) {
        if (!FrameRange{70, 75}.contains(frame.head.frame)) recording::drop_detail(frame);
        frame.state.reset();
        frame.unmapped.clear();
        ASSERT_EQ(listing(*cut.read(frame.head.frame, {.state = false})), listing(frame));
    }
}

TEST_F(Pack, CanBeCancelled) {
    const Tracks tracks{written({test::make_match(1, 0, 10)})};
    const Progress stop = [](std::string_view, double) { return false; };
    EXPECT_EQ(test::failure_of([&] { pack(tracks, scratch_ / "out", {}, stop); }).code(), Code::cancelled);
}

}  // namespace
}  // namespace forkpoint::formats
