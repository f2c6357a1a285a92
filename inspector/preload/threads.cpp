// The calls by which threads wait for each other, put into the scheduler's terms. Locks stay the C library's own, and
// are only ever tried.

#include <linux/futex.h>
#include <sched.h>
#include <semaphore.h>
#include <threads.h>

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstring>

#include "inspector/preload/scheduler.hpp"

namespace forkpoint::preload {
namespace {

template <class Lock>
int acquire(Lock* lock, int (*try_lock)(Lock*), Nanoseconds patience = forever) {
    count_step(Step::synchronising);
    int result = try_lock(lock);
    if (result != EBUSY) return result;
    Waiting waiting;
    while ((result = try_lock(lock)) == EBUSY) {
        if (!waiting.wait(const_cast<const std::remove_volatile_t<Lock>*>(lock), patience, true)) return ETIMEDOUT;
    }
    return result;
}

int announce(const volatile void* object, int most, int result = 0) {
    Waiting().wake(const_cast<const void*>(object), most);
    count_step(Step::synchronising);
    return result;
}

int released(const volatile void* lock, int result) {
    return has_threads() ? announce(lock, INT_MAX, result) : result;
}

int wait_for_condition(pthread_cond_t* condition, pthread_mutex_t* mutex, Nanoseconds patience) {
    bool woken = false;
    {
        Waiting waiting;
        if (const int error = FORKPOINT_NEXT(pthread_mutex_unlock)(mutex)) return error;
        waiting.wake(mutex, INT_MAX);
        woken = waiting.wait(condition, patience, false);
    }
    const int error = pthread_mutex_lock(mutex);
    pthread_testcancel();
    return error != 0 || woken ? error : ETIMEDOUT;
}

int with_errno(int error) {
    if (error != 0) errno = error;
    return error == 0 ? 0 : -1;
}

int wait_for_semaphore(sem_t* semaphore, Nanoseconds patience) {
    count_step(Step::synchronising);
    for (bool woken = true; woken;) {
        pthread_testcancel();
        Waiting waiting;
        if (sem_trywait(semaphore) == 0) return 0;
        woken = waiting.wait(semaphore, patience, true);
    }
    return with_errno(ETIMEDOUT);
}

/// It lives in the game's pthread_barrier_t.
struct Barrier {
    unsigned size;
    unsigned arrived;
};
static_assert(sizeof(Barrier) <= sizeof(pthread_barrier_t));

int wait_for_futex(const std::uint32_t* word, std::uint32_t expected, Nanoseconds patience) {
    Waiting waiting;
    if (__atomic_load_n(word, __ATOMIC_SEQ_CST) != expected) return EAGAIN;
    return waiting.wait(word, patience, true) ? 0 : ETIMEDOUT;
}

template <class T>
T* argument_as(long argument) {
    return reinterpret_cast<T*>(argument);  // NOLINT(performance-no-int-to-ptr): syscall() takes only numbers.
}

int c11_result(int error) {
    return error == 0 ? thrd_success : error == ETIMEDOUT ? thrd_timedout : thrd_error;
}

pthread_mutex_t* as_posix(mtx_t* mutex) {
    return reinterpret_cast<pthread_mutex_t*>(mutex);
}

pthread_cond_t* as_posix(cnd_t* condition) {
    return reinterpret_cast<pthread_cond_t*>(condition);
}

}  // namespace

FORKPOINT_INTERPOSE int pthread_create(pthread_t* handle, const pthread_attr_t* attributes, ThreadBody body,
                                       void* argument) {
    return (in_effect() ? start_thread : FORKPOINT_NEXT(pthread_create))(handle, attributes, body, argument);
}

FORKPOINT_INTERPOSE int pthread_join(pthread_t handle, void** result) {
    return in_effect() ? join_thread(handle, result) : FORKPOINT_NEXT(pthread_join)(handle, result);
}

FORKPOINT_INTERPOSE int pthread_cancel(pthread_t handle) {
    const int error = FORKPOINT_NEXT(pthread_cancel)(handle);
    if (in_effect()) interrupt_thread(handle);
    return error;
}

FORKPOINT_INTERPOSE int sched_yield() {
    if (has_threads()) yield_turn();
    return FORKPOINT_NEXT(sched_yield)();
}

FORKPOINT_INTERPOSE int pthread_mutex_lock(pthread_mutex_t* mutex) {
    return has_threads() ? acquire(mutex, pthread_mutex_trylock) : FORKPOINT_NEXT(pthread_mutex_lock)(mutex);
}

FORKPOINT_INTERPOSE int pthread_mutex_timedlock(pthread_mutex_t* mutex, const timespec* deadline) {
    if (!in_effect()) return FORKPOINT_NEXT(pthread_mutex_timedlock)(mutex, deadline);
    return acquire(mutex, pthread_mutex_trylock, time_until(*deadline));
}

FORKPOINT_INTERPOSE int pthread_mutex_clocklock(pthread_mutex_t* mutex, clockid_t clock, const timespec* deadline) {
    if (!in_effect()) return FORKPOINT_NEXT(pthread_mutex_clocklock)(mutex, clock, deadline);
    return acquire(mutex, pthread_mutex_trylock, time_until(*deadline));
}

FORKPOINT_INTERPOSE int pthread_mutex_unlock(pthread_mutex_t* mutex) {
    return released(mutex, FORKPOINT_NEXT(pthread_mutex_unlock)(mutex));
}

FORKPOINT_INTERPOSE int pthread_rwlock_rdlock(pthread_rwlock_t* lock) {
    return has_threads() ? acquire(lock, pthread_rwlock_tryrdlock) : FORKPOINT_NEXT(pthread_rwlock_rdlock)(lock);
}

FORKPOINT_INTERPOSE int pthread_rwlock_wrlock(pthread_rwlock_t* lock) {
    return has_threads() ? acquire(lock, pthread_rwlock_trywrlock) : FORKPOINT_NEXT(pthread_rwlock_wrlock)(lock);
}

FORKPOINT_INTERPOSE int pthread_rwlock_unlock(pthread_rwlock_t* lock) {
    return released(lock, FORKPOINT_NEXT(pthread_rwlock_unlock)(lock));
}

FORKPOINT_INTERPOSE int pthread_spin_lock(pthread_spinlock_t* lock) {
    return has_threads() ? acquire(lock, pthread_spin_trylock) : FORKPOINT_NEXT(pthread_spin_lock)(lock);
}

FORKPOINT_INTERPOSE int pthread_spin_unlock(pthread_spinlock_t* lock) {
    return released(lock, FORKPOINT_NEXT(pthread_spin_unlock)(lock));
}

FORKPOINT_INTERPOSE int pthread_cond_wait(pthread_cond_t* condition, pthread_mutex_t* mutex) {
    if (!in_effect()) return FORKPOINT_NEXT(pthread_cond_wait)(condition, mutex);
    return wait_for_condition(condition, mutex, forever);
}

FORKPOINT_INTERPOSE int pthread_cond_timedwait(pthread_cond_t* condition, pthread_mutex_t* mutex,
                                               const timespec* deadline) {
    if (!in_effect()) return FORKPOINT_NEXT(pthread_cond_timedwait)(condition, mutex, deadline);
    return wait_for_condition(condition, mutex, time_until(*deadline));
}

FORKPOINT_INTERPOSE int pthread_cond_clockwait(pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                                               const timespec* deadline) {
    if (!in_effect()) return FORKPOINT_NEXT(pthread_cond_clockwait)(condition, mutex, clock, deadline);
    return wait_for_condition(condition, mutex, time_until(*deadline));
}

FORKPOINT_INTERPOSE int pthread_cond_signal(pthread_cond_t* condition) {
    return in_effect() ? announce(condition, 1) : FORKPOINT_NEXT(pthread_cond_signal)(condition);
}

FORKPOINT_INTERPOSE int pthread_cond_broadcast(pthread_cond_t* condition) {
    return in_effect() ? announce(condition, INT_MAX) : FORKPOINT_NEXT(pthread_cond_broadcast)(condition);
}

FORKPOINT_INTERPOSE int sem_wait(sem_t* semaphore) {
    return in_effect() ? wait_for_semaphore(semaphore, forever) : FORKPOINT_NEXT(sem_wait)(semaphore);
}

FORKPOINT_INTERPOSE int sem_timedwait(sem_t* semaphore, const timespec* deadline) {
    if (!in_effect()) return FORKPOINT_NEXT(sem_timedwait)(semaphore, deadline);
    return wait_for_semaphore(semaphore, time_until(*deadline));
}

FORKPOINT_INTERPOSE int sem_clockwait(sem_t* semaphore, clockid_t clock, const timespec* deadline) {
    if (!in_effect()) return FORKPOINT_NEXT(sem_clockwait)(semaphore, clock, deadline);
    return wait_for_semaphore(semaphore, time_until(*deadline));
}

FORKPOINT_INTERPOSE int sem_post(sem_t* semaphore) {
    return released(semaphore, FORKPOINT_NEXT(sem_post)(semaphore));
}

FORKPOINT_INTERPOSE int pthread_barrier_init(pthread_barrier_t* barrier, const pthread_barrierattr_t* attributes,
                                             unsigned size) {
    if (!in_effect() || size == 0) return FORKPOINT_NEXT(pthread_barrier_init)(barrier, attributes, size);
    *reinterpret_cast<Barrier*>(barrier) = {size, 0};
    return 0;
}

FORKPOINT_INTERPOSE int pthread_barrier_wait(pthread_barrier_t* barrier) {
    if (!in_effect()) return FORKPOINT_NEXT(pthread_barrier_wait)(barrier);
    Barrier& ours = *reinterpret_cast<Barrier*>(barrier);
    Waiting waiting;
    if (++ours.arrived < ours.size) {
        // It is not looked at again, since the last to arrive may have destroyed it by then.
        waiting.wait(barrier, forever, false);
        return 0;
    }
    ours.arrived = 0;
    waiting.wake(barrier, INT_MAX);
    return PTHREAD_BARRIER_SERIAL_THREAD;
}

FORKPOINT_INTERPOSE int pthread_barrier_destroy(pthread_barrier_t* barrier) {
    return in_effect() ? 0 : FORKPOINT_NEXT(pthread_barrier_destroy)(barrier);
}

// The C++ library's futures, latches and atomic waits come here.
FORKPOINT_INTERPOSE long syscall(long number, ...) {
    std::array<long, 6> a{};
    std::va_list rest;
    va_start(rest, number);
    for (long& argument : a) argument = va_arg(rest, long);
    va_end(rest);
    const auto pass_on = [&] { return FORKPOINT_NEXT(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]); };
    if (number == SYS_getrandom && in_effect()) {
        draw_bytes(argument_as<void>(a[0]), static_cast<std::size_t>(a[1]));
        return a[1];
    }
    if (number == SYS_clock_gettime && in_effect()) {
        return clock_gettime(static_cast<clockid_t>(a[0]), argument_as<timespec>(a[1]));
    }
    if (number != SYS_futex || !in_effect()) return pass_on();
    const int operation = static_cast<int>(a[1]) & FUTEX_CMD_MASK;
    const auto* word = argument_as<const std::uint32_t>(a[0]);
    if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET) {
        const long woken = pass_on();
        return woken + Waiting().wake(word, static_cast<int>(a[2]));
    }
    if (operation != FUTEX_WAIT && operation != FUTEX_WAIT_BITSET) return pass_on();
    const auto* time = argument_as<const timespec>(a[3]);
    const Nanoseconds patience = !time ? forever : operation == FUTEX_WAIT ? length_of(*time) : time_until(*time);
    return with_errno(wait_for_futex(word, static_cast<std::uint32_t>(a[2]), patience));
}

// C11's threads are POSIX's under other names, but the C library does not go through those.

FORKPOINT_INTERPOSE int thrd_create(thrd_t* handle, thrd_start_t body, void* argument) {
    if (!in_effect()) return FORKPOINT_NEXT(thrd_create)(handle, body, argument);
    // Either result comes back in the same register, and thrd_join() takes the low half.
    const auto as_posix_body = reinterpret_cast<ThreadBody>(reinterpret_cast<void (*)()>(body));
    return c11_result(start_thread(handle, nullptr, as_posix_body, argument));
}

FORKPOINT_INTERPOSE int thrd_join(thrd_t handle, int* result) {
    void* returned = nullptr;
    const int error = pthread_join(handle, &returned);
    if (result) *result = static_cast<int>(reinterpret_cast<std::intptr_t>(returned));
    return c11_result(error);
}

FORKPOINT_INTERPOSE void thrd_yield() {
    sched_yield();
}

FORKPOINT_INTERPOSE int mtx_lock(mtx_t* mutex) {
    return c11_result(pthread_mutex_lock(as_posix(mutex)));
}

FORKPOINT_INTERPOSE int mtx_timedlock(mtx_t* mutex, const timespec* deadline) {
    return c11_result(pthread_mutex_timedlock(as_posix(mutex), deadline));
}

FORKPOINT_INTERPOSE int mtx_unlock(mtx_t* mutex) {
    return c11_result(pthread_mutex_unlock(as_posix(mutex)));
}

FORKPOINT_INTERPOSE int cnd_wait(cnd_t* condition, mtx_t* mutex) {
    return c11_result(pthread_cond_wait(as_posix(condition), as_posix(mutex)));
}

FORKPOINT_INTERPOSE int cnd_timedwait(cnd_t* condition, mtx_t* mutex, const timespec* deadline) {
    return c11_result(pthread_cond_timedwait(as_posix(condition), as_posix(mutex), deadline));
}

FORKPOINT_INTERPOSE int cnd_signal(cnd_t* condition) {
    return c11_result(pthread_cond_signal(as_posix(condition)));
}

FORKPOINT_INTERPOSE int cnd_broadcast(cnd_t* condition) {
    return c11_result(pthread_cond_broadcast(as_posix(condition)));
}

}  // namespace forkpoint::preload
