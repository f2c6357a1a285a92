// Logs as games with their own netcode really write them.

#include <nlohmann/json.hpp>

#include "tests/inspector/cli/cli_fixture.hpp"

namespace forkpoint::test {
namespace {

class Logs : public Cli {
protected:
    using Document = nlohmann::json;

    static std::string line(int frame, int x, const Document& inputs, const Document& events = Document::array()) {
        return Document{{"frame", frame}, {"state", {{"x", x}}}, {"inputs", inputs}, {"events", events}}.dump() + '\n';
    }

    static std::string rest(int from, int x) {
        std::string text;
        for (int frame = from; frame < 12; ++frame) text += line(frame, x, {0, 0});
        return text;
    }

    Document diff(const std::vector<std::string>& logs, int exit_code) const {
        std::vector<std::string> command{"diff", "--json"};
        for (std::size_t i = 0; i < logs.size(); ++i)
            command.push_back(write("p" + std::to_string(i) + ".jsonl", logs[i]));
        return Document::parse(out(command, exit_code));
    }

    const std::string start = line(0, 0, {0, 0});
    /// Player 1 steps in tick 1. The other peer guesses that it does not.
    const std::string step = line(1, 0, {0, 1}, {"step"});
    const std::string guesses = start + line(1, 0, {0, 0}) + line(2, 0, {0, 0}) + line(3, 0, {0, 0});
};

TEST_F(Logs, AGuessOnALoadedFrameThatIsNotLoggedAgainIsNoFinding) {
    EXPECT_EQ(diff({start + step + rest(2, 1), guesses + rest(2, 1)}, 0)["status"], "identical");
    const Document report = diff({start + step + rest(2, 1), guesses + rest(2, 5)}, 1);
    EXPECT_EQ(report["first_diverging_frame"], 2);
    EXPECT_EQ(report["verdict"]["cause"], "undetermined");
}

TEST_F(Logs, InputsThatDifferOnALoadedFrameThatIsLoggedAgainAreTheCause) {
    const Document report = diff({start + step + rest(2, 1), guesses + line(1, 0, {0, 5}) + rest(2, 5)}, 1);
    EXPECT_EQ(report["verdict"]["cause"], "input-differs");
}

TEST_F(Logs, InputsThatAPeerLeavesOutAreNotTheCause) {
    const auto cause = [&](const Document& own, const Document& other) {
        return diff({line(0, 0, own) + rest(1, 1), line(0, 0, other) + rest(1, 2)}, 1)["verdict"]["cause"];
    };
    EXPECT_EQ(cause({{"0", 1}}, {{"1", 2}}), "undetermined");
    EXPECT_EQ(cause({1, nullptr}, {nullptr, 2}), "undetermined");
    EXPECT_EQ(cause({1, nullptr}, {3, 2}), "input-differs");
}

TEST_F(Logs, OneLogIsHeldAgainstItsOwnPasses) {
    const Document report = diff({guesses + line(1, 0, {0, 0}) + line(2, 0, {0, 0}) + rest(3, 7)}, 1);
    EXPECT_EQ(report["first_diverging_frame"], 3);
    EXPECT_EQ(report["fields"][0]["values"], Document({"0", "7"}));
}

TEST_F(Logs, PassesThatMayHaveBegunDifferentlyDoNotContradictEachOther) {
    const std::string other_past = guesses + step + line(2, 0, {0, 0}) + rest(3, 7);
    diff({other_past}, 0);
    diff({"{\"forkpoint\":1,\"state_complete\":true}\n" + other_past}, 1);
    const std::string local_only = line(1, 0, {0, nullptr});
    diff({start + local_only + line(2, 0, {0, 0}) + local_only + rest(2, 7)}, 0);
}

TEST_F(Logs, OneThatSharesNoFrameIsNotCalledIdentical) {
    const Document report = diff({rest(0, 1), rest(0, 1), line(100, 1, {0, 0})}, 0);
    EXPECT_TRUE(holds(report["headline"], "p0 and p1 are identical"));
}

TEST_F(Logs, ADesyncInTheFirstOfTwoMatchesIsFound) {
    const auto log = [&](int x) {
        std::string text = "{\"forkpoint\":1,\"prediction_window\":8}\n";
        for (int i = 0; i < 80; ++i) text += line(i % 40, i >= 20 && i < 40 ? x : 0, {0, 0});
        return text;
    };
    EXPECT_EQ(diff({log(1), log(2)}, 1)["first_diverging_frame"], 20);
    diff({log(1), log(1)}, 0);
}

TEST_F(Logs, APeerThatMissedAMatchIsComparedInTheOthers) {
    const auto match = [&](const std::string& id, int x) {
        return Document{{"forkpoint", 1}, {"match_id", id}}.dump() + '\n' + start + rest(1, x);
    };
    const std::string both = match("first", 1) + match("second", 2);
    EXPECT_EQ(diff({both, match("second", 2)}, 0)["status"], "identical");
    EXPECT_EQ(diff({both, match("second", 3)}, 1)["first_diverging_frame"], 1);
    EXPECT_TRUE(holds(trouble({"diff", write("A.jsonl", both), write("B.jsonl", match("third", 1))}), "third"));
}

TEST_F(Logs, EventsThatDifferInTicksWithoutDetailSurviveAnExport) {
    const auto light = [&](const std::string& peer, const std::string& event, const std::string& all_events) {
        std::string text = R"({"forkpoint":1,"light":true,"schema":null,"all_events":)" + all_events + "}\n";
        for (int frame = 0; frame < 5; ++frame) {
            text += Document{{"frame", frame},
                             {"hash", "1"},
                             {"inputs", {0}},
                             {"detailed", false},
                             {"events", {{{"type", frame == 2 ? event : "step"}}}}}
                        .dump() +
                    '\n';
        }
        out({"export", write(peer + ".jsonl", text), "-o", path(peer + "-again.jsonl")});
        return read_file(path(peer + "-again.jsonl"));
    };
    diff({light("A", "hit", "true"), light("B", "miss", "true")}, 1);
    diff({light("C", "hit", "false"), light("D", "miss", "false")}, 0);
}

TEST_F(Logs, PassesThatContradictEachOtherSurviveAnExport) {
    const std::string log = write("A.jsonl", guesses + line(1, 0, {0, 0}) + line(2, 0, {0, 0}) + rest(3, 7));
    out({"export", log, "-o", path("again.jsonl")});
    EXPECT_EQ(diff({read_file(path("again.jsonl"))}, 1)["fields"][0]["values"], Document({"0", "7"}));
}

}  // namespace
}  // namespace forkpoint::test
