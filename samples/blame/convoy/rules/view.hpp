#pragma once

// What one player sees and hears. None of it is saved.

#include <optional>
#include <string>

#include "samples/blame/convoy/rules/world.hpp"

namespace convoy {

class Camera {
public:
    explicit Camera(int centre) : centre_(centre) {}
    bool sees(int position) const { return distance(position, centre_) < road_length / 4; }  // @camera
    void shake() { shake_ += 3; }
    int settle() { return shake_ /= 2; }

private:
    int centre_;
    int shake_ = 0;
};

struct Particle {
    int position = 0;
    int life = 0;
};

class View {
public:
    explicit View(int seat);

    bool is_mine(const Truck& truck) const { return truck.owner() == seat_; }  // @local-seat
    /// A number for effects, from a generator of their own.
    int effect_random(int bound);
    void add_dust(int position, int count);
    void announce(const std::string& text) { ++announcements_[text]; }

    Camera camera;
    std::vector<Particle> particles;
    /// Where the depot would go, while the player drags it with the mouse.
    std::optional<int> preview;

private:
    int seat_;
    std::uint32_t effect_bits_;
    std::map<std::string, int> announcements_;
};

}  // namespace convoy
