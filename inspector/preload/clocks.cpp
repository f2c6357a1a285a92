// Virtual time. It moves when it is read and when a wait runs out, so a run takes the same time on every machine.

#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/time.h>
#include <threads.h>

#include <algorithm>
#include <cerrno>

#include "inspector/preload/library.hpp"
#include "inspector/preload/scheduler.hpp"

namespace forkpoint::preload {
namespace {

constexpr Nanoseconds calendar_start = 1'700'000'000 * second;
constexpr Nanoseconds uptime_start = 1000 * second;
/// Clock 0 is a machine so fast that no budget runs out, on which a loop that waits for the time still ends.
constexpr Nanoseconds calm_reading = 100;
/// Sums and deadlines stay far from overflow, and no uptime is taken for a date.
constexpr Nanoseconds longest_time = 400'000'000 * second;

std::atomic<Nanoseconds> passed;
std::atomic<std::uint64_t> varied_readings;

/// Every unit from the nanosecond to the day gets another value.
Nanoseconds clock_shift() {
    return Nanoseconds{knobs().clock % 1000} * 104'729'123'456'789;
}

Nanoseconds cost_of_reading() {
    const std::uint32_t clock = knobs().clock;
    if (clock == 0) return calm_reading;
    // A slow frame, a stall, and a machine that is only a little slower.
    constexpr std::array<std::uint64_t, 3> least{37 * millisecond, 1300 * millisecond, millisecond / 5};
    const std::uint64_t cost = least[(clock - 1) % least.size()];
    return static_cast<Nanoseconds>(cost + scrambled(std::uint64_t{clock} << 40 | varied_readings++) % cost);
}

Nanoseconds start_of(clockid_t clock) {
    const bool is_calendar = clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI;
    return (is_calendar ? calendar_start : uptime_start) + clock_shift();
}

timespec read_clock(clockid_t clock) {
    count_step(Step::plain);
    pass_time_until(passed + cost_of_reading());
    const Nanoseconds now = start_of(clock) + passed;
    return {now / second, now % second};
}

int sleep_virtually(Nanoseconds length) {
    if (length != mark_pause_ms * millisecond || !pass_mark()) sleep_for(length);
    return 0;
}

/// A wait for a file takes real time. A loop around it that goes by the clock must see that time pass.
int after_real_wait(int ready, Nanoseconds patience) {
    if (ready == 0 && patience > 0 && in_effect()) pass_time_until(passed + patience);
    return ready;
}

}  // namespace

Nanoseconds length_of(const timespec& time) {
    return std::clamp<Nanoseconds>(time.tv_sec, 0, longest_time / second) * second + time.tv_nsec;
}

Nanoseconds time_until(const timespec& deadline) {
    const Nanoseconds now =
        start_of(deadline.tv_sec >= calendar_start / second / 2 ? CLOCK_REALTIME : CLOCK_MONOTONIC) + passed;
    if (deadline.tv_sec - now / second > longest_time / second) return forever;
    return std::max<Nanoseconds>(std::max<Nanoseconds>(deadline.tv_sec, 0) * second + deadline.tv_nsec - now, 0);
}

Nanoseconds time_passed() {
    return passed;
}

void pass_time_until(Nanoseconds time) {
    time = std::min(time, longest_time);
    for (Nanoseconds now = passed; now < time && !passed.compare_exchange_weak(now, time);) continue;
}

FORKPOINT_INTERPOSE int clock_gettime(clockid_t clock, timespec* now) {
    if (!in_effect()) return FORKPOINT_NEXT(clock_gettime)(clock, now);
    *now = read_clock(clock);
    return 0;
}

FORKPOINT_INTERPOSE int gettimeofday(timeval* now, void* zone) {
    const int result = FORKPOINT_NEXT(gettimeofday)(now, zone);
    if (!in_effect()) return result;
    const timespec time = read_clock(CLOCK_REALTIME);
    *now = {time.tv_sec, time.tv_nsec / 1000};
    return result;
}

FORKPOINT_INTERPOSE time_t time(time_t* copy) {
    if (!in_effect()) return FORKPOINT_NEXT(time)(copy);
    const time_t now = read_clock(CLOCK_REALTIME).tv_sec;
    if (copy) *copy = now;
    return now;
}

FORKPOINT_INTERPOSE clock_t clock() {
    if (!in_effect()) return FORKPOINT_NEXT(clock)();
    return (length_of(read_clock(CLOCK_MONOTONIC)) - uptime_start) / (second / CLOCKS_PER_SEC);
}

FORKPOINT_INTERPOSE int timespec_get(timespec* now, int base) {
    if (!in_effect() || base != TIME_UTC) return FORKPOINT_NEXT(timespec_get)(now, base);
    *now = read_clock(CLOCK_REALTIME);
    return base;
}

FORKPOINT_INTERPOSE int nanosleep(const timespec* length, timespec* left) {
    return in_effect() ? sleep_virtually(length_of(*length)) : FORKPOINT_NEXT(nanosleep)(length, left);
}

FORKPOINT_INTERPOSE int clock_nanosleep(clockid_t clock, int flags, const timespec* time, timespec* left) {
    if (!in_effect()) return FORKPOINT_NEXT(clock_nanosleep)(clock, flags, time, left);
    return sleep_virtually((flags & TIMER_ABSTIME) != 0 ? time_until(*time) : length_of(*time));
}

FORKPOINT_INTERPOSE int thrd_sleep(const timespec* length, timespec* left) {
    return in_effect() ? sleep_virtually(length_of(*length)) : FORKPOINT_NEXT(thrd_sleep)(length, left);
}

FORKPOINT_INTERPOSE int usleep(useconds_t microseconds) {
    return in_effect() ? sleep_virtually(Nanoseconds{microseconds} * 1000) : FORKPOINT_NEXT(usleep)(microseconds);
}

FORKPOINT_INTERPOSE unsigned sleep(unsigned seconds) {
    return in_effect() ? sleep_virtually(Nanoseconds{seconds} * second) : FORKPOINT_NEXT(sleep)(seconds);
}

FORKPOINT_INTERPOSE int poll(pollfd* files, nfds_t count, int milliseconds) {
    return after_real_wait(FORKPOINT_NEXT(poll)(files, count, milliseconds), milliseconds * millisecond);
}

FORKPOINT_INTERPOSE int epoll_wait(int poller, epoll_event* events, int most, int milliseconds) {
    return after_real_wait(FORKPOINT_NEXT(epoll_wait)(poller, events, most, milliseconds), milliseconds * millisecond);
}

FORKPOINT_INTERPOSE int select(int count, fd_set* reading, fd_set* writing, fd_set* failing, timeval* patience) {
    const Nanoseconds length = patience ? length_of({patience->tv_sec, patience->tv_usec * 1000}) : 0;
    return after_real_wait(FORKPOINT_NEXT(select)(count, reading, writing, failing, patience), length);
}

}  // namespace forkpoint::preload
