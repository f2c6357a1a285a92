// Takes the window's place in a build without Qt Widgets.

#include "samples/maze/window/run_window.hpp"

namespace maze {

forkpoint::Status can_open_window() {
    return {forkpoint::Code::unsupported, "this build has no window (FORKPOINT_GUI is off); use --headless"};
}

forkpoint::Status run_window(Match& /*match*/, const Settings& /*settings*/) {
    return can_open_window();
}

}  // namespace maze
