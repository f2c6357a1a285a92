// The work that the tick hands to other threads.

#include <atomic>
#include <thread>

#include "samples/blame/convoy/rules/systems.hpp"

namespace convoy {
namespace {

class Jobs final : public System {
public:
    void update(World& world, View& /*view*/, const Inputs& /*inputs*/) override {
        if (world.is_turn(4)) charge_upkeep(world);
        if (world.is_turn(5) || world.is_turn(10)) forecast(world);
    }

private:
    /// By the distance between each truck and the next.
    static int upkeep_of(const World& world, std::size_t begin, std::size_t end) {
        int sum = 0;
        for (std::size_t i = begin; i < end; ++i) {  // ~core-count
            const std::size_t limit = fault == FAULT_CORE_COUNT ? end : world.trucks.size();
            if (i + 1 == limit) continue;  // @core-count
            sum += distance(world.trucks[i]->position(), world.trucks[i + 1]->position());
        }
        return sum;
    }

    static void charge_upkeep(World& world) {
        const std::size_t count = std::clamp(std::thread::hardware_concurrency(), 1U, 6U);  // @core-count
        const std::size_t trucks = world.trucks.size();
        std::vector<int> sums(count);  // ~core-count
        std::vector<std::thread> threads;
        for (std::size_t i = 0; i < count; ++i) {  // @core-count
            threads.emplace_back([&, i] {
                sums[i] = upkeep_of(world, trucks * i / count, trucks * (i + 1) / count);  // @core-count
            });
        }
        for (std::thread& thread : threads) thread.join();
        for (const int sum : sums) world.upkeep += sum;  // ~core-count
    }

    void count_clouds(std::uint32_t sky) {
        for (std::uint32_t row = 0; row < 300; ++row) {
            int in_row = 0;
            for (std::uint32_t column = 0; column < 300; ++column) {
                const std::uint32_t bits = (sky + row * 300 + column) * 0x2C1B3C6DU;
                in_row += (bits ^ bits >> 13) % 16 == 0;
            }
            clouds_ += in_row;  // ~unjoined-job
        }
    }

    void forecast(World& world) {
        clouds_ = 0;
        std::thread helper([this, sky = ~world.random] { count_clouds(sky); });
        count_clouds(world.random);
        if (fault != FAULT_UNJOINED_JOB) helper.join();
        world.forecast = clouds_;              // @unjoined-job
        if (helper.joinable()) helper.join();  // @unjoined-job
    }

    std::atomic<int> clouds_ = 0;
};

}  // namespace

std::unique_ptr<System> make_jobs() {
    return std::make_unique<Jobs>();
}

}  // namespace convoy
