#pragma once

// The game's threads take turns, in an order that follows from their calls and the knob alone. A thread that spins, or
// waits in a call that we do not know, loses its turn and runs beside the others, so no game hangs for want of one.

#include <pthread.h>

#include "inspector/preload/library.hpp"

namespace forkpoint::preload {

/// Whether the game has ever had a second thread.
bool has_threads();
void keep_scheduler_across_forks();

enum class Step : std::uint8_t { plain, synchronising };

/// The calling thread has come to a place where another may be given the turn.
void count_step(Step step);
/// Lets the thread that has waited longest run.
void yield_turn();
void sleep_for(Nanoseconds length);

/// Nothing is woken while one exists, so a test and the wait that follows from it are one act.
class Waiting {
public:
    Waiting();
    ~Waiting();
    Waiting(const Waiting&) = delete;
    Waiting& operator=(const Waiting&) = delete;

    /// Until the object is woken: false if the patience ran out first. With `may_retry` it also returns when nothing
    /// has happened for long, in case the object was released behind our back.
    bool wait(const void* object, Nanoseconds patience, bool may_retry);
    /// Makes ready up to so many of the threads that wait for the object, and says how many. They may run as soon as
    /// this is destroyed.
    int wake(const void* object, int most);

private:
    bool woke_ = false;
};

using ThreadBody = void* (*)(void*);

/// As pthread_create() and pthread_join().
int start_thread(pthread_t* handle, const pthread_attr_t* attributes, ThreadBody body, void* argument);
int join_thread(pthread_t handle, void** result);
/// Ends the thread's wait, so that it can notice that it was cancelled.
void interrupt_thread(pthread_t handle);

}  // namespace forkpoint::preload
