#include "formats/recording/size_limit.hpp"

#include <csignal>

namespace forkpoint::formats::recording {

#if defined(SIGXFSZ)

namespace {

sigset_t size_signal() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGXFSZ);
    return signals;
}

}  // namespace

SizeLimitGuard::SizeLimitGuard() {
    const sigset_t signals = size_signal();
    sigset_t before;
    blocked_ = pthread_sigmask(SIG_BLOCK, &signals, &before) == 0 && sigismember(&before, SIGXFSZ) == 0;
}

SizeLimitGuard::~SizeLimitGuard() {
    if (!blocked_) return;
    const sigset_t signals = size_signal();
    sigset_t pending;
    int taken = 0;
    if (sigpending(&pending) == 0 && sigismember(&pending, SIGXFSZ) == 1) sigwait(&signals, &taken);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

#else

SizeLimitGuard::SizeLimitGuard() = default;
SizeLimitGuard::~SizeLimitGuard() = default;

#endif

}  // namespace forkpoint::formats::recording
