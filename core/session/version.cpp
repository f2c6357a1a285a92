#include <forkpoint/types.hpp>

namespace forkpoint {

std::string_view version() {
    return FORKPOINT_VERSION;
}

}  // namespace forkpoint
