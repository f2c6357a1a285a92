/* Preload this to play a peer as if on a machine with another number of cores. */
#include <sys/sysinfo.h>
#include <unistd.h>

long __sysconf(int name); /* glibc's own. */

int get_nprocs(void) {
    return __sysconf(_SC_NPROCESSORS_ONLN) == 3 ? 5 : 3;
}

long sysconf(int name) {
    return name == _SC_NPROCESSORS_ONLN ? get_nprocs() : __sysconf(name);
}
