#include "samples/blame/convoy/engine.hpp"

#include <cfenv>

#include "samples/blame/common/machine.h"

namespace convoy {
namespace {

struct Sprite {
    std::array<int, 10> corners{};
};

void draw_armour_bar(Truck& truck, Fault bug, std::vector<std::unique_ptr<Sprite>>& sprites) {
    if (bug == FAULT_RENDERER_WRITES) truck.damage(truck.armour() % 10);  // @renderer-writes
    sprites.push_back(std::make_unique<Sprite>());
    sprites.back()->corners.fill(truck.armour() - truck.armour() % 10);
}

}  // namespace

Audio::Audio()
    : buffer_(96), thread_([this] {
          while (!stopping_) {
              std::fill(buffer_.begin(), buffer_.end(), 0);
              samples_mixed_ += buffer_.size();
              std::this_thread::sleep_for(std::chrono::milliseconds(2));
          }
      }) {}

Audio::~Audio() {
    stopping_ = true;
    thread_.join();
}

void draw(Game& game, const Match& match, int frame) {
    View& view = game.view();
    const bool uses_mouse = match.seat == 1;  // B does, and has armour bars on. A does not.
    if (uses_mouse) view.preview = game.world().companies[1].cursor / 100 * 100 + 55;

    std::vector<std::unique_ptr<Sprite>> sprites;
    const int shake = view.camera.settle();
    for (const auto& truck : game.world().trucks) {
        if (!view.camera.sees(truck->position())) continue;
        sprites.push_back(std::make_unique<Sprite>());
        sprites.back()->corners.fill(truck->position() + truck->smoke() + shake);
        if (uses_mouse) draw_armour_bar(*truck, match.fault, sprites);
    }
    std::erase_if(view.particles, [](const Particle& particle) { return particle.life == 0; });
    for (Particle& particle : view.particles) --particle.life;
    present(&match, frame);
}

void prepare_for_ticks(const Match& match) {
    if (match.fault != FAULT_ROUNDING_MODE) std::fesetround(FE_TONEAREST);
}

}  // namespace convoy
