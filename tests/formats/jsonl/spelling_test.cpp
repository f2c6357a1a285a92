// The many ways in which games write one value, and values that only look alike.

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <forkpoint/json_state.hpp>
#include <random>

#include "formats/json/print.hpp"
#include "tests/formats/jsonl/fixture.hpp"

namespace forkpoint::formats {
namespace {

Bytes parsed(std::string_view text) {
    return encode(json::parse_whole(text));
}

TEST(JsonParser, EveryWayToPrintADoubleGivesThatDouble) {
    std::mt19937_64 random(1);
    for (int i = 0; i < 400; ++i) {
        const double real = i % 2 == 0 ? std::bit_cast<double>(random())
                                       : static_cast<double>(static_cast<float>(random() % 100000) / 977);
        if (!std::isfinite(real)) continue;
        const nlohmann::json value = real;
        for (const std::string& text : {fmt::format("{}", real), fmt::format("{:.17g}", real), value.dump(),
                                        fmt::format("{:.24E}", real), fmt::format("{:.1100f}", real)}) {
            // Between 2^53 and 2^64, digits without a point or an exponent are an integer of their own.
            if (std::abs(real) < 0x1p53 || std::abs(real) >= 0x1p64) {
                ASSERT_EQ(parsed(text), encode(value)) << text;
            }
        }
    }
    const double largest = std::numeric_limits<double>::max();
    EXPECT_EQ(parsed(fmt::format("{:f}", largest)), encode(nlohmann::json(largest)));
    // A tie, rounded to even and rounded up.
    EXPECT_EQ(parsed("1.00000381469726562"), parsed("1.000003814697265625"));
    EXPECT_EQ(parsed("1.00000381469726563"), parsed("1.000003814697265625"));
}

TEST(JsonParser, DigitsThatNoDoubleExplainsAreKept) {
    const std::string huge(400, '7');
    for (const auto& [a, b] : std::initializer_list<std::pair<std::string, std::string>>{
             {"0.3333333333333333333333333333", "0.3333333333333333333333333334"},
             {"0.5", "0.5000000000000000000000000001"},
             {"9007199254740993.0", "9007199254740992.0"},
             {"18446744073709551616", "18446744073709551620"},
             {"1e400", "2e400"},
             {"1e-400", "0"},
             {huge + "1", huge + "2"}}) {
        EXPECT_NE(parsed(a), parsed(b)) << a;
        EXPECT_NE(parsed('-' + a), parsed(a)) << a;
    }
    EXPECT_EQ(parsed("0.12345678901234567890123450"), parsed("1.234567890123456789012345E-1"));
    EXPECT_EQ(parsed("1234567890123456789.00"), parsed("1234567890123456789"));
    EXPECT_EQ(parsed("[1e400,12.5e-1,\"1e400\",10000]"), parsed("[10E+399,1.25,\"1e400\",1e4]"));
}

TEST(JsonParser, LoneSurrogatesAreKeptAndToldApart) {
    EXPECT_NE(parsed(R"("\ud83d")"), parsed(R"("\ud83e")"));
    EXPECT_NE(parsed(R"("\ud83d")"), parsed(R"("\\ud83d")"));
    EXPECT_EQ(json::to_text(json::parse_whole(R"({"\uD83Dx":["\ud83d\ud83d\ude00\ude00","\\ud83d\"\ud83d\n"]})")),
              R"({"\ud83dx":["\ud83d😀\ude00","\\ud83d\"\ud83d\n"]})");
}

TEST(JsonParser, MembersThatShareANameAreAllKept) {
    EXPECT_EQ(json::to_text(json::parse_whole(R"({"a":1,"a#1":2,"a":[3],"a":4})")),
              R"({"a":4,"a#1":2,"a#2":1,"a#3":[3]})");
}

TEST_F(JsonLines, NanAndInfinityAreNumbers) {
    const Track track = open(R"({"frame":0,"state":[NaN,Infinity,-Infinity]})");
    EXPECT_EQ(detail::describe(track.info().state_schema, *track.read(0)->state), "[NaN, Infinity, -Infinity]");
    EXPECT_NE(hash_of("NaN"), hash_of("\"NaN\""));
}

TEST_F(JsonLines, ALoneSurrogateIsShownAsItsEscapeAndMayStandInTheHeader) {
    const Track track = open(R"({"forkpoint":1,"options":{"a":["\ud83d",NaN]}})"
                             "\n"
                             R"({"frame":0,"state":"hi \ud83d"})");
    EXPECT_EQ(detail::describe(track.info().state_schema, *track.read(0)->state), R"("hi \ud83d")");
    EXPECT_EQ(track.info().setup.options.at("a"), R"(["\ud83d",NaN])");
}

TEST_F(JsonLines, Utf16ReadsLikeUtf8) {
    const auto bytes = [](std::u16string_view text, bool big) {
        std::string file;
        for (const char16_t unit : text) {
            file += {static_cast<char>(big ? unit >> 8 : unit), static_cast<char>(big ? unit : unit >> 8)};
        }
        return file;
    };
    const std::uint64_t expected = hash_of("[\"é😀\u0A0A\"]");
    for (const bool big : {false, true}) {
        const std::string log =
            bytes(u"\uFEFF{\"frame\":0,\"state\":[\"é😀\u0A0A\"]}\r\n{\"frame\":1,\"state\":\"😀\"}", big);
        EXPECT_EQ(open(log).read(0)->head.hash, expected);
        EXPECT_EQ(open(bytes(u"\uFEFF[\r\n\"é😀\u0A0A\"]\r\n", big), "a.json").read(0)->head.hash, expected);
        for (std::size_t lost = 1; lost < 10; ++lost) {
            if (big || lost > 1) {
                EXPECT_FALSE(open(log.substr(0, log.size() - lost)).read(1)) << lost;
            }
        }
    }
}

TEST_F(JsonLines, FloatsOfAtMostSixDecimalsAreMentioned) {
    const auto warnings = [&](const std::string& state) {
        return open(R"({"frame":0,"state":)" + state + "}").warnings();
    };
    EXPECT_NE(warnings(R"({"x":[0.123457,12.5]})").at(0).find("six decimals"), std::string::npos);
    EXPECT_TRUE(warnings("[0.123457,0.1234567]").empty());
    EXPECT_TRUE(warnings("[0.5,0.3333333333333333333333333333]").empty());
    EXPECT_TRUE(warnings("[1,2.0]").empty());
}

class Checksums : public JsonLines {
protected:
    using Texts = std::vector<std::string>;

    /// For each frame that both logs have, '=' or 'x'.
    std::string compared(const Texts& a, const Texts& b) {
        for (const auto& [name, checksums] : {std::pair("a.jsonl", a), {"b.jsonl", b}}) {
            std::string log;
            for (std::size_t i = 0; i < checksums.size(); ++i) {
                log += fmt::format("{{\"frame\":{},\"checksum\":{}}}\n", i, checksums[i]);
            }
            test::write_file(scratch / name, log);
        }
        const Tracks tracks = open_tracks({scratch / "a.jsonl", scratch / "b.jsonl"});
        std::string marks;
        for (Frame frame = 0; frame < std::min(std::ssize(a), std::ssize(b)); ++frame) {
            marks += tracks[0].read(frame)->head.checksum == tracks[1].read(frame)->head.checksum ? '=' : 'x';
        }
        return marks;
    }
};

TEST_F(Checksums, OneChecksumIsTheSameInEverySpelling) {
    const std::vector<Texts> narrow{{"1234", "4294967295"},        {"1234.0", "-1"},
                                    {R"("1234")", R"("-1")"},      {R"("0000001234")", R"("4294967295")"},
                                    {R"("4d2")", R"("FFFFFFFF")"}, {R"("0x04d2")", R"("-0x1")"}};
    const std::vector<Texts> wide{{"5000000000", "18446744073709551615"},
                                  {"5000000000", "-1"},
                                  {R"("5000000000")", R"("18446744073709551615")"},
                                  {R"("5000000000")", R"("-1")"},
                                  {R"("12a05f200")", R"("ffffffffffffffff")"}};
    for (const auto& spellings : {narrow, wide}) {
        for (std::size_t i = 0; i < spellings.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) EXPECT_EQ(compared(spellings[i], spellings[j]), "==") << i << ' ' << j;
        }
    }
    EXPECT_EQ(compared({"1.5"}, {R"("1.5")"}), "=");
}

TEST_F(Checksums, ALogThatLeavesItsSpellingOpenFollowsTheOthers) {
    EXPECT_EQ(compared({R"("1234")"}, {R"("1234")", R"("12ab")"}), "=");
    EXPECT_EQ(compared({R"("1234")"}, {"4660"}), "=");
    EXPECT_EQ(compared({"-1"}, {"18446744073709551615"}), "=");
}

TEST_F(Checksums, DifferentOnesStayDifferent) {
    EXPECT_EQ(compared({"4294967295"}, {"18446744073709551615"}), "x");
    EXPECT_EQ(compared({"5000000000", "-1"}, {"5000000000", "4294967295"}), "=x");
    EXPECT_EQ(compared({"1", "-1"}, {"4294967297", "1"}), "xx");
    EXPECT_EQ(compared({R"("10")", R"("16")"}, {R"("16")", R"("10")"}), "xx");
    EXPECT_EQ(compared({"77", "99", "16"}, {R"("77")", R"("99")", R"("10")"}), "==x");
}

}  // namespace
}  // namespace forkpoint::formats
