#pragma once

#if defined(__MINGW32__)
#include <cxxabi.h>
#endif

namespace forkpoint::detail {

/// The calling thread's own T for one `Use`. Take it in place of any thread_local that has a destructor: as a thread
/// ends, MinGW frees the room of such a variable first, and then runs the destructor on it.
template <class T, class Use>
T& per_thread() {
#if defined(__MINGW32__)
    static thread_local T* own = nullptr;
    if (!own) abi::__cxa_thread_atexit([](void* ended) { delete static_cast<T*>(ended); }, own = new T(), nullptr);
    return *own;
#else
    static thread_local T own;
    return own;
#endif
}

}  // namespace forkpoint::detail
