#include "samples/faults/settings.hpp"

#include <algorithm>
#include <stdexcept>

#include "samples/common/support.hpp"

namespace faults {

Fault fault_named(std::string_view name) {
    const auto* found = std::ranges::find(exhibits, name, &Exhibit::name);
    if (found == exhibits.end()) {
        throw std::runtime_error("there is no fault \"" + std::string(name) + "\"; --help lists them");
    }
    return static_cast<Fault>(found - exhibits.begin());
}

std::map<std::string, std::string> Settings::options() const {
    return {{"fault", std::string(exhibits.at(static_cast<std::size_t>(fault)).name)},
            {"tick", std::to_string(tick)},
            {"seed", std::to_string(seed)},
            {"players", std::to_string(players)}};
}

Settings Settings::from(const forkpoint::Setup& setup) {
    Settings settings;
    if (const auto name = setup.options.find("fault"); name != setup.options.end()) {
        settings.fault = fault_named(name->second);
    }
    settings.tick = static_cast<forkpoint::Frame>(samples::number_option(setup, "tick").value_or(settings.tick));
    settings.seed = samples::number_option(setup, "seed").value_or(settings.seed);
    const std::uint64_t players = samples::number_option(setup, "players").value_or(settings.players);
    if (players > max_players) throw std::runtime_error("the recording has more players than the arena holds");
    settings.players = static_cast<std::uint32_t>(players);
    return settings;
}

}  // namespace faults
