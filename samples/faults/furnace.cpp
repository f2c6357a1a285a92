#include "samples/faults/furnace.hpp"

namespace faults {

#ifdef FAULTS_FUSED_BUILD
const bool fused_build = true;
#else
const bool fused_build = false;
#endif

// fused-multiply: nothing here is wrong. One build rounds the product and then the sum, and the other rounds once.
float next_heat(float heat, float fuel) {
    return heat * 0.93F + fuel;
}

}  // namespace faults
