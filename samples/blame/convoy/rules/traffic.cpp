// Trucks drive, and those that touch match their speeds. Contacts follow from the positions, so they are not saved.

#include "samples/blame/convoy/rules/systems.hpp"

namespace convoy {
namespace {

struct Contact {
    std::size_t first = 0;
    std::size_t second = 0;
    bool operator==(const Contact&) const = default;
};

class Traffic final : public System {
public:
    void update(World& world, View& /*view*/, const Inputs& inputs) override {
        for (const Contact contact : contacts_) {                                     // @list-order
            world.trucks[contact.first]->match_speed(*world.trucks[contact.second]);  // @list-order
        }
        for (const auto& truck : world.trucks) {
            const Input input = inputs[truck->owner()];
            truck->drive(((input & UP) ? 40 : 0) - ((input & DOWN) ? 40 : 0));
        }
        if (fault != FAULT_LIST_ORDER) contacts_.clear();
        std::erase_if(contacts_, [&](Contact contact) { return !touch(world, contact); });
        add_new_contacts(world);
    }

    void reset(World& world) override {
        contacts_.clear();
        add_new_contacts(world);
    }

private:
    static bool touch(const World& world, Contact pair) {
        return distance(world.trucks[pair.first]->position(), world.trucks[pair.second]->position()) < 700;
    }

    void add_new_contacts(const World& world) {
        for (Contact pair; pair.first < world.trucks.size(); ++pair.first) {
            for (pair.second = pair.first + 1; pair.second < world.trucks.size(); ++pair.second) {
                if (!touch(world, pair)) continue;
                if (std::find(contacts_.begin(), contacts_.end(), pair) == contacts_.end()) contacts_.push_back(pair);
            }
        }
    }

    std::vector<Contact> contacts_;
};

}  // namespace

void Truck::drive(int throttle) {
    int wanted = 100 + 17 * id_ + throttle;
    if (fault == FAULT_LEFT_OUT) wanted -= smoke_ / 2;  // @left-out
    speed_ += (wanted - speed_) / 2;
    position_ = (position_ + speed_) % road_length;
    smoke_ = throttle > 0 ? std::min(smoke_ + 4, 60) : std::max(smoke_ - 4, 0);  // ~left-out
}

void Truck::match_speed(Truck& other) {
    speed_ = other.speed_ = (speed_ + other.speed_) / 2;
}

std::unique_ptr<System> make_traffic() {
    return std::make_unique<Traffic>();
}

}  // namespace convoy
