#include "inspector/preload_image/image.hpp"

#ifdef FORKPOINT_PRELOAD_FILE
asm(".pushsection .rodata\n"
    "forkpoint_preload_begin: .incbin \"" FORKPOINT_PRELOAD_FILE
    "\"\n"
    "forkpoint_preload_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const char forkpoint_preload_begin[], forkpoint_preload_end[];
#endif

namespace forkpoint::preload {

std::string_view library_image() {
#ifdef FORKPOINT_PRELOAD_FILE
    return {&forkpoint_preload_begin[0], &forkpoint_preload_end[0]};
#else
    return {};
#endif
}

}  // namespace forkpoint::preload
