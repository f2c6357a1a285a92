#pragma once

namespace forkpoint::formats::recording {

/// While it lives, a write by this thread beyond the process's limit on file sizes only fails. Otherwise it would
/// raise SIGXFSZ, which ends the process. The game's own threads and handlers are left as they are.
class SizeLimitGuard {
public:
    SizeLimitGuard();
    ~SizeLimitGuard();
    SizeLimitGuard(const SizeLimitGuard&) = delete;
    SizeLimitGuard& operator=(const SizeLimitGuard&) = delete;

private:
    bool blocked_ = false;
};

}  // namespace forkpoint::formats::recording
