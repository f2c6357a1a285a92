// What recording costs on a world in which everything moves.

#include "tests/recorder/toy/flock.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <zstd.h>

#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <thread>

#include "samples/common/support.hpp"
#include "tests/bench/bench.hpp"
#include "tests/support/program.hpp"

namespace forkpoint::bench {
namespace {

using toy::FlockForm;
using toy::FlockRecording;
using Path = std::filesystem::path;

constexpr Frame flock_hour = 216'000;

struct NoHooks : toy::FlockHooks {
    void save(std::size_t /*slot*/, const toy::Units& /*units*/) override {}
};

/// Copies each state into a pre-touched 64 MB ring.
struct ColdCopy : toy::FlockHooks {
    void save(std::size_t /*slot*/, const toy::Units& units) override {
        const ByteView state = std::as_bytes(std::span(units));
        if (offset + state.size() > ring.size()) offset = 0;
        std::memcpy(&ring[std::exchange(offset, offset + state.size())], state.data(), state.size());
    }
    Bytes ring = Bytes(std::size_t{64} << 20, std::byte{1});
    std::size_t offset = 0;
};

/// The time of reading the clock is included.
struct Timed : toy::FlockHooks {
    explicit Timed(std::unique_ptr<toy::FlockHooks> timed) : subject(std::move(timed)) {}
    template <class Call>
    void time(const Call& call) {
        const auto start = Clock::now();
        call();
        seconds += seconds_since(start);
    }
    void save(std::size_t slot, const toy::Units& units) override {
        time([&] { subject->save(slot, units); });
    }
    void load(std::size_t slot) override {
        time([&] { subject->load(slot); });
    }
    void advance(std::span<const std::uint8_t> inputs) override {
        ++passes;
        time([&] { subject->advance(inputs); });
    }
    std::unique_ptr<toy::FlockHooks> subject;
    double seconds = 0;
    double passes = 0;
};

void play_at_60_hz(toy::Flock& flock, int seconds) {
    auto due = Clock::now();
    for (int frame = 0; frame < 60 * seconds; ++frame) {
        std::this_thread::sleep_until(due += std::chrono::microseconds(16'667));
        flock.play_to(flock.frame() + 1);
    }
}

/// Returns the time that it takes, up to the closed file.
double record_unpaced(const Path& file, const FlockRecording& how, Frame frames, Frame push_at = -1) {
    std::filesystem::remove(file);
    const auto start = Clock::now();
    const auto hooks = toy::record_flock(file, how);
    toy::Flock flock(*hooks, how.units);
    flock.push_at = push_at;
    flock.play_to(frames);
    samples::require(hooks->close());
    return seconds_since(start);
}

double bytes_of_file(const Path& file) {
    return static_cast<double>(std::filesystem::file_size(file));
}

double zstd_of_xor_deltas(Frame frames) {
    NoHooks none;
    toy::Flock flock(none);
    const ByteView state = std::as_bytes(std::span(flock.units));
    Bytes packed(ZSTD_compressBound(state.size()));
    double total = 0;
    while (flock.frame() < frames) {
        Bytes delta(state.begin(), state.end());
        flock.play_to(flock.frame() + 1);
        for (std::size_t i = 0; i < delta.size(); ++i) delta[i] ^= state[i];
        total += static_cast<double>(ZSTD_compress(packed.data(), packed.size(), delta.data(), delta.size(), 3));
    }
    return total / static_cast<double>(frames);
}

void measure_flock_size(const Path& file) {
    constexpr Frame frames = 1800;
    const std::string baseline = fmt::format("zstd of XOR deltas {:.0f} B", zstd_of_xor_deltas(frames));
    for (const auto& [form, name] :
         {std::pair{FlockForm::layout, "C API with a layout"}, std::pair{FlockForm::described, "HookRecorder"},
          std::pair{FlockForm::raw, "raw bytes"}}) {
        record_unpaced(file, {form, {.offline = true, .max_bytes = 0}}, frames);
        row(fmt::format("a frame, {}", name), fmt::format("{:.0f} B", bytes_of_file(file) / frames), baseline);
    }
}

void measure_flock_game_thread(const Path& folder) {
    // They take turns, so that a change in the machine's speed hits all alike. The whole is long enough for the system
    // to write the queue files out.
    std::array<Timed, 4> subjects{Timed(std::make_unique<ColdCopy>()),
                                  Timed(toy::record_flock(folder / "c.fprec", {FlockForm::layout, {}})),
                                  Timed(toy::record_flock(folder / "described.fprec", {FlockForm::described, {}})),
                                  Timed(toy::record_flock(folder / "global.fprec", {FlockForm::layout, {}}))};
    static World global;
    std::pmr::monotonic_buffer_resource in_global(&global, sizeof global, std::pmr::null_memory_resource());
    std::array<toy::Flock, 4> flocks{toy::Flock(subjects[0]), toy::Flock(subjects[1]), toy::Flock(subjects[2]),
                                     toy::Flock(subjects[3], UNITS, &in_global)};
    for (Timed& subject : subjects) subject.seconds = 0;
    for (int round = 0; round < 6; ++round) {
        for (toy::Flock& flock : flocks) play_at_60_hz(flock, 5);
    }
    const auto mean = [&](std::size_t i) { return subjects[i].seconds / subjects[i].passes; };
    constexpr std::array names{"", "C API", "HookRecorder", "C API, guarded global"};
    for (const std::size_t i : {1, 2, 3}) {
        samples::require(subjects[i].subject->close());
        row(fmt::format("game thread, a pass, {}", names.at(i)), time_text(mean(i)),
            fmt::format("memcpy {}: {:.2f}x", time_text(mean(0)), mean(i) / mean(0)));
    }
}

void measure_flock_writer(const Path& file) {
    for (const auto& [units, frames] : {std::pair{2000U, Frame{18'000}}, std::pair{32'000U, Frame{1800}}}) {
        NoHooks none;
        const auto start = Clock::now();
        toy::Flock(none, units).play_to(frames);
        const double alone = seconds_since(start);
        const double recorded = record_unpaced(file, {.units = units}, frames);
        const double played = static_cast<double>(frames) / 60;
        row(fmt::format("writer, {} units, against real time", units), fmt::format("{:.1f}x", played / recorded),
            fmt::format("not recorded {:.0f}x", played / alone));
    }
    std::filesystem::remove(file);
    const auto hooks = toy::record_flock(file, {.options = {}, .units = 32'000, .window = 32});
    toy::Flock flock(*hooks, 32'000);
    play_at_60_hz(flock, 40);
    const Status status = hooks->close();
    row("32000 units at 60 Hz for 40 s", status ? "no gap" : status.message(),
        fmt::format("{:.1f} MB", bytes_of_file(file) / 1e6));
}

double resident_bytes(std::string_view key) {
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);) {
        if (line.starts_with(key)) return std::stod(line.substr(key.size())) * 1024;
    }
    throw std::runtime_error("the system does not say how much memory is in use");
}

void measure_flock_memory(const Path& file) {
    constexpr std::uint32_t units = 200'000;
    const auto growth_with = [](const std::function<std::unique_ptr<toy::FlockHooks>()>& make) {
        malloc_trim(0);
        std::ofstream("/proc/self/clear_refs") << "5";  // The peak starts anew.
        const double before = resident_bytes("VmRSS:");
        const auto hooks = make();
        toy::Flock(*hooks, units).play_to(200);
        samples::require(hooks->close());
        return resident_bytes("VmHWM:") - before;
    };
    const double game = growth_with([] { return std::make_unique<NoHooks>(); });
    for (const int window : {32, 8}) {
        std::filesystem::remove(file);
        const double recorder =
            growth_with([&] { return toy::record_flock(file, {.units = units, .window = window}); }) - game;
        row(fmt::format("memory, 6.4 MB state, window of {}", window), fmt::format("{:.0f} MB", recorder / 1e6),
            fmt::format("{:.1f} copies of the state", recorder / (units * sizeof(Unit))));
    }
}

}  // namespace

void measure_flock(const Path& folder) {
    measure_flock_size(folder / "A.fprec");
    measure_flock_writer(folder / "A.fprec");
    measure_flock_memory(folder / "A.fprec");
    measure_flock_game_thread(folder);
}

void measure_budget(const Path& folder) {
    const std::string tool = test::program("forkpoint");
    const Path a = folder / "A.fprec";
    const Path b = folder / "B.fprec";
    record_unpaced(a, {}, flock_hour);
    row("an hour with the default budget", fmt::format("{:.1f} MB", bytes_of_file(a) / 1e6),
        fmt::format("the budget {:.0f} MB", static_cast<double>(RecorderOptions().max_bytes) / 1e6));
    for (const Frame tick : {flock_hour - 3599, Frame{1799}}) {
        record_unpaced(b, {}, flock_hour, tick);
        const auto diff = nlohmann::json::parse(run_timed({tool, "diff", "--json", a, b}, folder, 1).out);
        row(fmt::format("a push in tick {} is found in state", tick), diff.at("first_diverging_frame").dump(),
            fmt::format("with {} fields", diff.at("fields").size()));
        row("the same packed around the divergence", fmt::format("{:.2f} MB", packed_bytes(a, b, folder) / 1e6),
            fmt::format("the two files {:.0f} MB", (bytes_of_file(a) + bytes_of_file(b)) / 1e6));
    }
    record_unpaced(b, {}, flock_hour / 10);
    row("reading the frame furthest from a keyframe", time_text(slowest_read_seconds(a)),
        "a tenth of the length " + time_text(slowest_read_seconds(b)));
}

}  // namespace forkpoint::bench
