// Runs the code of docs/log-writers.md.

#include "tests/inspector/cli/cli_fixture.hpp"
#include "tests/support/manual.hpp"

namespace forkpoint::test {
namespace {

class LogWriters : public Cli {
protected:
    /// Runs the page's code with `game` after it, in which N is `number`. The log is NUMBER.jsonl.
    Output play(const std::string& language, const std::string& game, const std::string& number) const {
        const std::string code =
            replaced_once(code_on_page("docs/log-writers.md", language), "A.jsonl", number + ".jsonl");
        const std::string script = write("game." + language, code + "N = " + number + '\n' + game);
        return run_in(folder, {}, {language == "js" ? "node" : "python3", script});
    }

    /// The report on two peers, in whose games N is 1 and 2.
    std::string differences(const std::string& language, const std::string& game) const {
        for (const char* number : {"1", "2"}) {
            const Output output = play(language, game, number);
            EXPECT_EQ(output.exit_code, 0) << output.err;
        }
        return out({"diff", "--json", path("1.jsonl"), path("2.jsonl")}, 1);
    }
};

TEST_F(LogWriters, JavaScriptKeepsWhatStringifyDrops) {
    const std::string report = differences("js", R"(
class Idle {}
class Busy {}
class Open { #n = N; toJSON() { return {n: this.#n}; } }
class Bag extends Map { weight = N; }
const state = {view: new DataView(Uint8Array.of(9, N).buffer, 1), mode: N == 1 ? new Idle() : new Busy(), open: new Open(),
    bag: new Bag(), set: new Set([BigInt(N)]), zero: N == 1 ? 0 : -0, real: Float32Array.of(N == 1 ? NaN : Infinity),
    cut: (N == 1 ? "😀" : "🤖").slice(0, 1), quiet: Object.defineProperty({}, "n", {value: N}), same: [1, {a: new Date(5)}]};
for (let frame = 0; frame < 12; ++frame) log(frame, state);
)");
    for (const std::string field :
         {"view[0]", "mode", "open.n", "bag.weight", "set[0]", "zero", "real[0]", "cut", "quiet.n"}) {
        EXPECT_TRUE(holds(report, '"' + field));
    }
    EXPECT_FALSE(holds(report, "\"same["));
}

TEST_F(LogWriters, JavaScriptRefusesWhatItCannotSee) {
    for (const std::string value : {"new (class extends class { #hp = 1; hit() { --this.#hp; } } {})()",
                                    "new (class { #hp = 1; })()", "new WeakMap()", "() => N"}) {
        EXPECT_TRUE(holds(play("js", "log(0, {unit: " + value + "});", "1").err, "TypeError: cannot log \"unit\""));
    }
}

TEST_F(LogWriters, PythonKeepsSlotsAndAllElseThatAnObjectHolds) {
    const std::string report = differences("python", R"(
import decimal, random
class Base: __slots__ = ("hp",)
class Unit(Base): pass
class Bag(list): pass
unit, bag = Unit(), Bag([N])
unit.hp, unit.name, bag.weight = N, "u", N
state = {"unit": unit, "bag": bag, "gold": decimal.Decimal(N) / 3, "grid": {(0, 0): N}, "real": float("nan") if N == 1 else 0.0,
         "count": collections.Counter(a=N), "same": [{"x", "y", "z", (1, 2)}, random.Random(5)]}
for frame in range(12): log(frame, state)
)");
    for (const std::string field : {"unit.hp", "bag.weight", "bag.$items[0]", "gold", "grid", "real", "count"}) {
        EXPECT_TRUE(holds(report, '"' + field));
    }
    EXPECT_FALSE(holds(report, "\"same["));
    EXPECT_TRUE(holds(play("python", "log(0, [lambda: N])", "1").err, "TypeError"));
}

}  // namespace
}  // namespace forkpoint::test
