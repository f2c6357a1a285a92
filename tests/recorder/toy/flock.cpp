#include "tests/recorder/toy/flock.hpp"

#include <forkpoint/hooks.hpp>

FORKPOINT_FIELDS(Unit, id, x, y, vx, vy, heading, hp, flags)

namespace forkpoint::toy {
namespace {

constexpr Frame flock_rollback = 4;

class FlockInC final : public FlockHooks {
public:
    FlockInC(const std::filesystem::path& file, const FlockRecording& how) {
        std::array fields{world_fields[0], forkpoint_field{}};
        fields[0].count = how.units;
        forkpoint_options options = forkpoint_make_options();
        options.game = "flock";
        options.layout = how.form == FlockForm::layout ? fields.data() : nullptr;
        options.state_size = options.layout ? how.units * sizeof(Unit) : 0;
        options.prediction_window = how.window;
        options.offline = how.options.offline ? 1 : 0;
        options.max_bytes = how.options.max_bytes;
        options.max_folder_bytes = how.options.max_folder_bytes;
        if (forkpoint_open(file.string().c_str(), &options, &recorder_) != FORKPOINT_OK)
            throw std::runtime_error(forkpoint_last_error());
    }
    ~FlockInC() override { forkpoint_close(&recorder_); }

    void save(std::size_t slot, const Units& units) override {
        forkpoint_save(recorder_, &tokens_.at(slot), units.data(), units.size() * sizeof(Unit));
    }
    void load(std::size_t slot) override { forkpoint_load(recorder_, &tokens_.at(slot)); }
    void advance(std::span<const std::uint8_t> inputs) override {
        const forkpoint_tick tick = forkpoint_make_tick(inputs.data(), 1, inputs.size());
        forkpoint_advance(recorder_, &tick);
    }
    Status close() override {
        const auto code = static_cast<Code>(forkpoint_close(&recorder_));
        return code == Code::ok ? Status() : Status(code, forkpoint_last_error());
    }

private:
    forkpoint_recorder* recorder_ = nullptr;
    std::array<char, flock_rollback + 1> tokens_{};
};

class DescribedFlock final : public FlockHooks {
public:
    DescribedFlock(const std::filesystem::path& file, const FlockRecording& how)
        : recorder_(file, {.setup = {.game = "flock"}, .prediction_window = how.window, .recording = how.options}) {}

    void save(std::size_t slot, const Units& units) override { recorder_.save(slot, units); }
    void load(std::size_t slot) override { recorder_.load(slot); }
    void advance(std::span<const std::uint8_t> inputs) override { recorder_.advance(inputs); }
    Status close() override { return recorder_.close(); }

private:
    HookRecorder<Units, std::uint8_t> recorder_;
};

}  // namespace

std::unique_ptr<FlockHooks> record_flock(const std::filesystem::path& file, const FlockRecording& how) {
    if (how.form == FlockForm::described) return std::make_unique<DescribedFlock>(file, how);
    return std::make_unique<FlockInC>(file, how);
}

Flock::Flock(FlockHooks& hooks, std::uint32_t count, std::pmr::memory_resource* memory)
    : units(count, memory), hooks_(hooks), saves_(flock_rollback + 1, units) {
    start_units(units.data(), count);
    save();
}

void Flock::save() {
    saves_[frame_ % saves_.size()] = units;
    hooks_.save(frame_ % saves_.size(), units);
}

void Flock::tick() {
    const std::array inputs{static_cast<std::uint8_t>(frame_ / 15 % 9), static_cast<std::uint8_t>(frame_ / 20 % 9)};
    hooks_.advance(inputs);
    advance_units(units.data(), static_cast<std::uint32_t>(units.size()), static_cast<std::uint32_t>(frame_),
                  inputs.data());
    if (frame_++ == push_at) {
        for (Unit& unit : pushes_all ? std::span(units) : std::span(&units.at(7), 1)) unit.vx += 1;
    }
    save();
}

void Flock::play_to(Frame last) {
    while (frame_ < last) {
        tick();
        if (frame_ % 15 != 0) continue;
        frame_ -= flock_rollback;
        units = saves_[frame_ % saves_.size()];
        hooks_.load(frame_ % saves_.size());
        for (Frame i = 0; i < flock_rollback; ++i) tick();
    }
}

}  // namespace forkpoint::toy
