#include "samples/blame/convoy/rules/view.hpp"

#include <ctime>

namespace convoy {

View::View(int seat)
    : camera(road_length / 4 + seat * road_length / 2),
      seat_(seat),
      effect_bits_(static_cast<std::uint32_t>(std::time(nullptr))) {}

int View::effect_random(int bound) {
    effect_bits_ = effect_bits_ * 22695477U + 1;
    return static_cast<int>(effect_bits_ >> 12) % bound;
}

void View::add_dust(int position, int count) {
    if (particles.size() > 200) particles.clear();
    while (count-- > 0) particles.push_back({position + effect_random(100), 20});
    camera.shake();
}

}  // namespace convoy
