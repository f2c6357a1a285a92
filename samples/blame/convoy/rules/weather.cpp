// Wind and storms.

#include <cstdlib>
#include <ctime>

#include "samples/blame/convoy/rules/systems.hpp"

namespace convoy {
namespace {

thread_local std::uint32_t gust_noise = 1;

int next_gust() {
    gust_noise = gust_noise * 69069U + 1;  // @thread-local
    return static_cast<int>(gust_noise >> 24);
}

class Weather final : public System {
public:
    Weather() {
        timespec now{};
        clock_gettime(CLOCK_REALTIME, &now);
        std::srand(static_cast<unsigned>(now.tv_sec ^ now.tv_nsec));
    }

    void update(World& world, View& /*view*/, const Inputs& /*inputs*/) override {
        if (world.frame % 10 == 0) blow(world);
        if (world.is_turn(6)) brew_storm(world);
    }

private:
    static void blow(World& world) {
        if (fault == FAULT_THREAD_LOCAL) {
            world.wind += next_gust() - 128;
        } else {
            world.wind = world.random_below(21) - 10;
        }
    }

    static void start_storm(World& world, int position, int width) {
        world.storm.position = position;
        world.storm.width = width;
    }

    static void brew_storm(World& world) {
        if (fault == FAULT_ARGUMENT_ORDER) {
            start_storm(world, world.random_below(road_length), world.random_below(900));  // @argument-order
        } else if (fault == FAULT_RAND) {
            start_storm(world, std::rand() % road_length, 500);  // @rand
        } else {
            start_storm(world, world.random_below(road_length), 400);
        }
    }
};

}  // namespace

std::unique_ptr<System> make_weather() {
    return std::make_unique<Weather>();
}

}  // namespace convoy
