#pragma once

#include "inspector/process/child.hpp"

namespace forkpoint::process {

/// A process of ours that starts a program and inherits whatever that leaves behind, in any session. It kills them all
/// when the program ends, when it is destroyed, and when our own process dies. Only Wine's own processes are
/// spared. For Linux only.
class Keeper {
public:
    Keeper() = default;
    /// Returns when they are gone.
    ~Keeper();
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;

    struct Program {
        char* const* arguments = nullptr;
        char** variables = nullptr;
        /// Null for our own.
        const char* folder = nullptr;
        int out = -1;
        int err = -1;
    };

    /// Returns 0 or an errno.
    int start(const Program& program);
    /// It can be read when the program has ended and the rest are gone. Then call take_exit().
    int line() const { return line_; }
    Exit take_exit() const;
    void send_signal(int number) const;

private:
    int id_ = 0;
    int line_ = -1;
};

}  // namespace forkpoint::process
