#pragma once

#include <cstdint>

namespace forkpoint::process {

/// A program that has just been started, and whatever it starts in turn. Destruction kills them all, and on Windows so
/// does the death of our own process. Linux has the Keeper for this.
class Family {
public:
    /// Whether the program must have been started as the leader of a process group.
    static bool needs_process_group();

    explicit Family(int program);
    ~Family();
    Family(const Family&) = delete;
    Family& operator=(const Family&) = delete;

private:
    /// A process group, or a job of Windows.
    std::intptr_t id_;
};

}  // namespace forkpoint::process
