#include <map>

#include "tests/inspector/cli/cli_fixture.hpp"

namespace forkpoint::test {
namespace {

class Sql : public Cli {
protected:
    std::string query(const std::string& sql) const {
        const Output output = run({"sqlite3", "-readonly", "-list", "-noheader", database, sql});
        EXPECT_EQ(output.exit_code, 0) << sql << output.err;
        return output.out;
    }

    const std::string database = path("match.sqlite");
};

TEST_F(Sql, EveryDocumentedQueryGivesTheRightAnswer) {
    record();
    const std::string with_events = write("C.jsonl", R"({"frame":0,"state":1,"events":["miss"]}
        {"frame":0,"state":1}
        {"frame":500,"state":1}
        {"frame":900,"state":1})");
    out({"export", a, b, with_events, "-o", database});
    const std::map<std::string, std::string> answers{
        {"The first frame that differs", "^41\n$"},
        {"The fields that differ in a frame", "^rng|16468242507113480302|6952104724901651054\n$"},
        {"When each field first diverged", "^rng|41\ncoin."},
        {"Every change of one field", "\n87|4\n"},
        {"A value from the JSON state", "^90|256|1792\n$"},
        {"Source lines that drew unequally often in a tick", "^40|samples/coin_chase/"},
        {"Which queries cause the rollbacks", "^A|9|5|samples/coin_chase/"},
        // The sums of the depths of the peers' rollbacks.
        {"Passes that ran on a wrong guess", "^A|1|41\nB|0|44\n$"},
        {"Events that were shown and then withdrawn", "C|miss|1\n$"},
        {"Setup that differs", "peer|local_players|[0]|[1]\n"}};

    const std::string page = read_file(source_dir() / "docs/sql.md");
    std::size_t queries = 0;
    for (std::size_t at = page.find("```sql\n"); at != std::string::npos;
         at = page.find("```sql\n", at + 1), ++queries) {
        const std::size_t title = page.rfind("### ", at) + 4;
        const std::string sql = page.substr(at + 7, page.find("```", at + 7) - at - 7);
        EXPECT_TRUE(holds('^' + query(sql) + '$', answers.at(page.substr(title, page.find('\n', title) - title))))
            << sql;
    }
    EXPECT_EQ(queries, answers.size());
}

TEST_F(Sql, ValuesKeepTheirTypeAndTextStaysText) {
    const std::string log = write("x'); DROP TABLE fields; --.jsonl",
                                  R"({"frame":3,"state":{"big":18446744073709551615,"low":-5,"none":null,"real":-0.0,)"
                                  R"("odd name":"it's","units":[{"id":17,"on":true}],"void":[]}})"
                                  "\n{\"frame\":4,\"state\":1}");
    out({"export", log, "--to", "3", "-o", database});
    EXPECT_EQ(query("SELECT DISTINCT track, frame FROM fields"), "x'); DROP TABLE fields; --|3\n");
    EXPECT_EQ(query("SELECT path, typeof(value), text FROM fields ORDER BY path"),
              "[\"odd name\"]|text|\"it's\"\nbig|text|18446744073709551615\nlow|integer|-5\nnone|null|null\n"
              "real|real|-0.0\nunits[id=17].id|integer|17\nunits[id=17].on|integer|true\nvoid|text|[]\n");
}

TEST_F(Sql, ALargeBoundAndTextThatIsNotUtf8StayExact) {
    const std::string log =
        write("A.jsonl", R"({"forkpoint":1,"schema":{"kind":"json"}})"
                         "\n"
                         R"({"frame":0,"state":[{"$text":"fe"},{"$text":"ff"}],"records":[)"
                         R"({"kind":"draw","bound":18446744073709551615},{"kind":"draw","bound":6}]})");
    out({"export", log, "-o", database});
    EXPECT_EQ(query("SELECT bound, typeof(bound) FROM records"), "18446744073709551615|text\n6|integer\n");
    EXPECT_EQ(query("SELECT count(DISTINCT text) FROM fields"), "2\n");
}

}  // namespace
}  // namespace forkpoint::test
