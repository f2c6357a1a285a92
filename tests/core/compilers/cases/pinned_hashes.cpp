// Prints the hashes of a schema and of a simulated state. They must be the same under every compiler and setting.

#include <cstdio>
#include <forkpoint/fixed.hpp>
#include <forkpoint/xorshift.hpp>
#include <unordered_map>

namespace pinned {

enum Phase { waiting, playing };

struct Body {
    char tag = 'b';
    forkpoint::Point position;
    double drift = 0;
    std::optional<std::int16_t> target;
};
FORKPOINT_FIELDS(Body, tag, position, drift, target)

struct World {
    Phase phase = playing;
    std::vector<Body> bodies = std::vector<Body>(5);
    std::unordered_map<std::uint32_t, std::string> names;
    forkpoint::XorShift rng{0x5EED};
};
FORKPOINT_FIELDS(World, phase, bodies, names, rng)

void tick(World& world) {
    for (Body& body : world.bodies) {
        const auto x = forkpoint::Fixed::from_raw(static_cast<std::int32_t>(world.rng.next()));
        const forkpoint::Point push{x, sqrt(abs(x)) * x};
        body.position += push / length(body.position - push);
        body.drift += body.position.x.to_double() / 3;
        body.target = static_cast<std::int16_t>(world.rng.next());
    }
    world.names[static_cast<std::uint32_t>(world.rng.below(40))] += 'x';
}

}  // namespace pinned

int main() {
    pinned::World world;
    for (int i = 0; i < 200; ++i) tick(world);
    std::printf("%016llx %016llx", static_cast<unsigned long long>(forkpoint::detail::schema_of<pinned::World>()->id()),
                static_cast<unsigned long long>(forkpoint::hash(world)));
}
