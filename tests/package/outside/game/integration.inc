#include <forkpoint/hooks.hpp>

struct Unit { std::uint32_t id; float x, y; std::int32_t hp; };
struct World { std::vector<Unit> units; std::uint64_t seed; };
FORKPOINT_FIELDS(Unit, id, x, y, hp)  // A member left off the list does not compile.
FORKPOINT_FIELDS(World, units, seed)

// Make one for each match. Each writes a new file in that folder.
forkpoint::HookRecorder<World, std::uint16_t> recorder("recordings/", {.prediction_window = 8});

// Call these from your netcode's save, load and advance callbacks.
void on_save(const World& world, void* buffer) { recorder.save(buffer, world); }
void on_load(void* buffer) { recorder.load(buffer); }
void on_advance(std::span<const std::uint16_t> inputs) { recorder.advance(inputs); }
void on_desync(forkpoint::Frame frame) { recorder.alarm(frame); }  // If it detects them.
