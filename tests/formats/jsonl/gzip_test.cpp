#include "tests/formats/jsonl/fixture.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::formats {
namespace {

class Gzip : public JsonLines {
protected:
    std::string packed(const std::string& text) {
        test::write_file(scratch / "plain", text);
        EXPECT_EQ(test::run({"gzip", "-f", (scratch / "plain").string()}).exit_code, 0);
        return test::read_file(scratch / "plain.gz");
    }
};

TEST_F(Gzip, ALogReadsAsItsContent) {
    const std::string long_state = '"' + std::string(200'000, 'x') + '"';
    const std::string log = packed(R"({"frame":0,"state":)" + long_state + "}\n") + packed(lines({1, 2}));
    const Track track = open(log, "A.jsonl.gz");
    EXPECT_EQ(track.name(), "A");
    EXPECT_EQ(state_at(track, 0), long_state);
    EXPECT_EQ(state_at(track, 2), "1");
    EXPECT_EQ(state_at(open(packed("{\n\"x\": 1\n}"), "a.json.gz"), 0), R"({"x":1})");
    EXPECT_EQ(refusal(packed(""), "A.jsonl.gz"), "A.jsonl.gz: the file is empty");
}

TEST_F(Gzip, AFileThatBreaksOffIsRefused) {
    for (const std::size_t blanks : {0, 200'000}) {
        const std::string whole = packed(lines({0}) + std::string(blanks, '\n') + lines({1}));
        for (const std::size_t missing : {4, 12}) {
            EXPECT_STARTS(refusal(whole.substr(0, whole.size() - missing), "A.jsonl.gz"),
                          "A.jsonl.gz: cannot unpack the file: ");
        }
    }
}

}  // namespace
}  // namespace forkpoint::formats
