#pragma once

namespace faults {

/// Whether this is fault-gallery-fma.
extern const bool fused_build;

/// A furnace's heat one tick later.
float next_heat(float heat, float fuel);

}  // namespace faults
