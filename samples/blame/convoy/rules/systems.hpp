#pragma once

#include "samples/blame/convoy/rules/game.hpp"

namespace convoy {

extern Fault fault;

std::unique_ptr<System> make_orders();
std::unique_ptr<System> make_traffic();
std::unique_ptr<System> make_freight();
std::unique_ptr<System> make_office();
std::unique_ptr<System> make_weather();
std::unique_ptr<System> make_jobs();

}  // namespace convoy
