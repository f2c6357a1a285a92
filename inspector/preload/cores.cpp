// How many cores the game is told that it has.

#include <pthread.h>
#include <sched.h>
#include <sys/sysinfo.h>

#include "inspector/preload/library.hpp"

namespace forkpoint::preload {
namespace {

/// 0 for the true number.
int cores_told() {
    return in_effect() ? static_cast<int>(knobs().cores) : 0;
}

int tell_cores(int result, std::size_t bytes, cpu_set_t* set) {
    if (result != 0 || cores_told() == 0) return result;
    CPU_ZERO_S(bytes, set);
    for (int core = 0; core < cores_told(); ++core) CPU_SET_S(core, bytes, set);
    return 0;
}

}  // namespace

FORKPOINT_INTERPOSE long sysconf(int name) {
    const bool counts_cores = name == _SC_NPROCESSORS_ONLN || name == _SC_NPROCESSORS_CONF;
    return counts_cores && cores_told() != 0 ? cores_told() : FORKPOINT_NEXT(sysconf)(name);
}

FORKPOINT_INTERPOSE int get_nprocs() {
    return cores_told() != 0 ? cores_told() : FORKPOINT_NEXT(get_nprocs)();
}

FORKPOINT_INTERPOSE int get_nprocs_conf() {
    return cores_told() != 0 ? cores_told() : FORKPOINT_NEXT(get_nprocs_conf)();
}

FORKPOINT_INTERPOSE int sched_getaffinity(pid_t process, std::size_t bytes, cpu_set_t* set) {
    return tell_cores(FORKPOINT_NEXT(sched_getaffinity)(process, bytes, set), bytes, set);
}

FORKPOINT_INTERPOSE int pthread_getaffinity_np(pthread_t thread, std::size_t bytes, cpu_set_t* set) {
    return tell_cores(FORKPOINT_NEXT(pthread_getaffinity_np)(thread, bytes, set), bytes, set);
}

}  // namespace forkpoint::preload
