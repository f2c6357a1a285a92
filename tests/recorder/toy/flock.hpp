#pragma once

// The flock at any size, recorded in any of the ways that a game with its own netcode has.

#include <forkpoint/recorder.hpp>
#include <memory_resource>

#include "samples/flock/world.h"

namespace forkpoint::toy {

using Units = std::pmr::vector<Unit>;

/// What a Flock tells its recorder.
class FlockHooks {
public:
    virtual ~FlockHooks() = default;
    virtual void save(std::size_t slot, const Units& units) = 0;
    virtual void load(std::size_t /*slot*/) {}
    virtual void advance(std::span<const std::uint8_t> /*inputs*/) {}
    virtual Status close() { return {}; }
};

enum class FlockForm : std::uint8_t {
    layout,     ///< Through the C API.
    raw,        ///< The same, with no layout.
    described,  ///< Through HookRecorder.
};

struct FlockRecording {
    FlockForm form = FlockForm::layout;
    RecorderOptions options{.offline = true};
    std::uint32_t units = UNITS;
    int window = 8;
};

std::unique_ptr<FlockHooks> record_flock(const std::filesystem::path& file, const FlockRecording& how);

/// Saves after every tick, and rolls back 4 frames in every 15th.
class Flock {
public:
    explicit Flock(FlockHooks& hooks, std::uint32_t count = UNITS,
                   std::pmr::memory_resource* memory = std::pmr::get_default_resource());

    void play_to(Frame last);
    Frame frame() const { return frame_; }

    Units units;
    /// In this tick one unit gets a push, or every unit does.
    Frame push_at = -1;
    bool pushes_all = false;

private:
    void tick();
    void save();

    FlockHooks& hooks_;
    std::vector<Units> saves_;
    Frame frame_ = 0;
};

}  // namespace forkpoint::toy
