#include "inspector/preload/scheduler.hpp"

#include <fcntl.h>
#include <linux/futex.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>

namespace forkpoint::preload {
namespace {

/// The scheduler's own time, by which waits run out. It goes by steps, and jumps when every thread waits.
constexpr Nanoseconds time_of_step = 10'000;
constexpr std::uint64_t steps_between_looks = 64;
constexpr std::uint64_t steps_in_long_turn = 20'000;
/// The side that is to run first may sleep for so long without giving way: its sleep stands for slow work.
constexpr Nanoseconds head_start = 50 * millisecond;
/// What it counts against a thread to lose its turn. At `most_lapses` it takes no more turns, and just runs.
constexpr int lapse_of_sleeping = 1;
constexpr int lapse_of_spinning = 8;
constexpr int most_lapses = 24;
constexpr int polls_before_retry = 25;

enum class State : std::uint8_t { unused, ready, running, blocked };

struct Thread {
    State state = State::unused;
    bool is_main = false;
    /// In order of creation.
    std::uint64_t number = 0;
    pthread_t handle{};
    pid_t id = 0;
    ThreadBody body = nullptr;
    void* argument = nullptr;

    const void* awaited = nullptr;
    Nanoseconds deadline = forever;
    bool timed_out = false;
    /// When it became ready or blocked, in order.
    std::uint64_t since = 0;
    Nanoseconds credit = 0;
    int lapses = 0;
    /// It waits for a thread that is leaving, which is no lapse.
    bool excused = false;
    std::uint32_t gate = 0;
};

SpinLock scheduler_lock;
std::array<Thread, 1024> thread_table;
std::size_t threads_used = 0;
std::atomic<bool> threaded;
std::atomic<Thread*> turn;
std::atomic<std::uint64_t> steps;
std::uint64_t steps_at_turn = 0;
std::uint64_t sequence = 0;
std::uint64_t choices = 0;
Nanoseconds scheduler_time = 0;
pthread_key_t exit_key;
pid_t own_process = 0;
bool has_lost_threads = false;

thread_local Thread* own_thread = nullptr;
thread_local bool holds_lock = false;

void unlock_scheduler() {
    scheduler_lock.unlock();
    holds_lock = false;
}

std::span<Thread> all_threads() {
    return {thread_table.data(), threads_used};
}

bool takes_turns(const Thread& thread) {
    return thread.lapses < most_lapses && knobs().thread_order != threads_free;
}

bool runs_first(const Thread& thread) {
    return thread.is_main != (knobs().thread_order == threads_first);
}

std::uint64_t choose() {
    return scrambled(std::uint64_t{knobs().thread_order} << 40 | choices++);
}

void let_run(Thread& thread) {
    thread.state = State::running;
    __atomic_store_n(&thread.gate, 1, __ATOMIC_RELEASE);
    if (&thread != own_thread) FORKPOINT_NEXT(syscall)(SYS_futex, &thread.gate, FUTEX_WAKE_PRIVATE, 1);
}

void make_ready(Thread& thread) {
    thread.awaited = nullptr;
    thread.deadline = forever;
    thread.since = ++sequence;
    thread.state = State::ready;
    if (!takes_turns(thread)) let_run(thread);
}

void end_expired_waits() {
    for (Thread& thread : all_threads()) {
        if (thread.state != State::blocked || thread.deadline > scheduler_time) continue;
        thread.timed_out = true;
        make_ready(thread);
    }
}

/// Of the threads that fit, the one with the least rank. Null if none does.
template <class Fits, class Rank>
Thread* least_of(const Fits& fits, const Rank& rank) {
    Thread* best = nullptr;
    std::uint64_t least = 0;
    for (Thread& thread : all_threads()) {
        if (!fits(thread)) continue;
        const std::uint64_t its = rank(thread);
        if (best && its >= least) continue;
        best = &thread;
        least = its;
    }
    return best;
}

bool is_ready(const Thread& thread) {
    return thread.state == State::ready;
}

std::uint64_t waits_since(const Thread& thread) {
    return thread.since;
}

std::uint64_t rank_in_order(const Thread& thread) {
    const std::uint32_t order = knobs().thread_order;
    if (order == threads_first) return thread.is_main ? UINT64_MAX : thread.number;
    if (thread.is_main) return 0;
    return order == threads_last ? UINT64_MAX - thread.number : choose() | 1;
}

/// A copy of the process has only the thread that made it. A tracer makes its copies without a word to the C library.
void notice_fork() {
    const pid_t before = std::exchange(own_process, getpid());
    if (before == 0 || before == own_process) return;
    for (Thread& thread : all_threads()) {
        if (&thread == own_thread || thread.state == State::unused) continue;
        thread.state = State::unused;
        has_lost_threads = true;
    }
    if (own_thread) own_thread->id = own_process;
    turn = own_thread;
}

void lock_scheduler() {
    holds_lock = true;
    scheduler_lock.lock();
    notice_fork();
}

void give_turn_to(Thread* next) {
    turn = next;
    steps_at_turn = ++steps;
    if (next) let_run(*next);
}

void give_turn() {
    const auto is_busy = [](const Thread& thread) { return thread.state == State::running || is_ready(thread); };
    if (std::ranges::none_of(all_threads(), is_busy)) {
        const Thread* sleeper =
            least_of([](const Thread& thread) { return thread.state == State::blocked && thread.deadline != forever; },
                     [](const Thread& thread) { return static_cast<std::uint64_t>(thread.deadline); });
        if (sleeper) scheduler_time = std::max(scheduler_time, sleeper->deadline);
        end_expired_waits();
    }
    give_turn_to(least_of(is_ready, rank_in_order));
}

Nanoseconds processor_time_of(const Thread& thread) {
    timespec time{};
    const auto clock = static_cast<clockid_t>(~static_cast<unsigned>(thread.id) << 3 | 6);  // The kernel's encoding.
    FORKPOINT_NEXT(syscall)(SYS_clock_gettime, clock, &time);
    return length_of(time);
}

bool is_asleep(const Thread& thread) {
    std::array<char, 128> text{};
    std::snprintf(text.data(), text.size(), "/proc/self/task/%d/stat", thread.id);
    // Through syscall(), since open() and read() would act on a cancellation.
    const auto call = FORKPOINT_NEXT(syscall);
    const long file = call(SYS_openat, AT_FDCWD, text.data(), O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    text = {};
    call(SYS_read, file, text.data(), text.size() - 1);
    call(SYS_close, file);
    const char* name_end = std::strrchr(text.data(), ')');
    return name_end && std::strncmp(name_end, ") S", 3) == 0;
}

/// What a thread does while it waits: it sees to it that the one with the turn gets on.
class Watch {
public:
    Watch(Thread& self, bool may_retry) : self_(self), may_retry_(may_retry) {}

    static constexpr Nanoseconds period = 2 * millisecond;

    void look() {
        Thread* holder = turn;
        if (!holder) return pass_real_time();
        const bool wants_turn = is_ready(self_) || self_.deadline - scheduler_time <= head_start;
        if (!wants_turn || holder->id == 0 || holder->excused) return;
        if (steps != steps_seen_) {
            steps_seen_ = steps;
            time_seen_ = processor_time_of(*holder);
            return;
        }
        const bool spins = processor_time_of(*holder) - time_seen_ > 50 * period;
        if (!spins && !is_asleep(*holder)) return;
        holder->lapses += spins ? lapse_of_spinning : lapse_of_sleeping;
        give_turn();
    }

private:
    void pass_real_time() {
        if (self_.deadline != forever) {
            self_.deadline -= period;
            end_expired_waits();
        } else if (may_retry_ && ++idle_polls_ >= polls_before_retry) {
            make_ready(self_);
        }
        give_turn();
    }

    Thread& self_;
    bool may_retry_;
    int idle_polls_ = 0;
    std::uint64_t steps_seen_ = 0;
    Nanoseconds time_seen_ = 0;
};

/// Returns when the thread may run. The lock is held before and after.
void park(Thread& self, bool may_retry = false) {
    const int error = errno;
    Watch watch(self, may_retry);
    while (self.state != State::running) {
        self.gate = 0;
        // A wait with no end shows a tracer that its copy cannot go on.
        const auto is_other = [&](const Thread& thread) { return &thread != &self && thread.state != State::unused; };
        const bool is_hopeless =
            has_lost_threads && self.deadline == forever && std::ranges::none_of(all_threads(), is_other);
        unlock_scheduler();
        const timespec patience{0, Watch::period};
        FORKPOINT_NEXT(syscall)(SYS_futex, &self.gate, FUTEX_WAIT_PRIVATE, 0, is_hopeless ? nullptr : &patience);
        lock_scheduler();
        if (self.state != State::running) watch.look();
    }
    errno = error;
}

/// For a thread that has just become ready or blocked.
void step_aside(Thread& self, bool may_retry = false) {
    if (turn == &self || !turn) give_turn();
    park(self, may_retry);
}

void give_way(Thread& self) {
    make_ready(self);
    step_aside(self);
}

void give_way_to_longest_waiting(Thread& self) {
    Thread* next = least_of(is_ready, waits_since);
    if (!next || turn != &self) return;
    make_ready(self);
    give_turn_to(next);
    park(self);
}

Thread* add_thread() {
    Thread* thread = std::ranges::find(thread_table, State::unused, &Thread::state);
    if (thread == thread_table.end()) return nullptr;
    threads_used = std::max(threads_used, static_cast<std::size_t>(thread - thread_table.begin()) + 1);
    *thread = {.state = State::blocked, .number = ++sequence};
    return thread;
}

int wake_waiters(const void* object, int most) {
    const auto waits = [&](const Thread& thread) { return thread.state == State::blocked && thread.awaited == object; };
    int woken = 0;
    for (Thread* thread = nullptr; woken < most && (thread = least_of(waits, waits_since)); ++woken) {
        thread->credit = head_start;
        make_ready(*thread);
    }
    return woken;
}

void remove_own_thread(void* /*unused*/) {
    lock_scheduler();
    Thread& self = *own_thread;
    self.state = State::unused;
    wake_waiters(&self, INT_MAX);
    if (turn == &self || !turn) give_turn();
    own_thread = nullptr;
    unlock_scheduler();
}

void become(Thread& thread) {
    static bool has_key = false;
    if (!has_key) has_key = pthread_key_create(&exit_key, remove_own_thread) == 0;
    own_thread = &thread;
    thread.id = static_cast<pid_t>(FORKPOINT_NEXT(syscall)(SYS_gettid));
    thread.handle = pthread_self();
    thread.is_main = thread.id == getpid();
    if (!thread.is_main) threaded = true;
    pthread_setspecific(exit_key, &thread);
}

/// The main thread, and any that we did not start, are taken in when they first need to be.
Thread& calling_thread() {
    if (own_thread) return *own_thread;
    Thread* thread = add_thread();
    if (!thread) std::abort();
    become(*thread);
    give_way(*thread);
    return *thread;
}

void* run_thread(void* record) {
    Thread& self = *static_cast<Thread*>(record);
    lock_scheduler();
    become(self);
    park(self);
    unlock_scheduler();
    return self.body(self.argument);
}

bool spend_credit(Thread& self, Nanoseconds length) {
    const Nanoseconds cost = std::max(length, millisecond);
    if (!runs_first(self) || !takes_turns(self) || cost > self.credit) return false;
    self.credit -= cost;
    return true;
}

Thread* thread_with(pthread_t handle) {
    return least_of([&](const Thread& thread) { return thread.state != State::unused && thread.handle == handle; },
                    waits_since);
}

}  // namespace

bool has_threads() {
    return threaded.load(std::memory_order_relaxed);
}

void keep_scheduler_across_forks() {
    pthread_atfork(lock_scheduler, unlock_scheduler, [] {
        notice_fork();
        has_lost_threads = false;
        if (own_thread) become(*own_thread);
        unlock_scheduler();
    });
}

void count_step(Step step) {
    if (!has_threads() || !own_thread || holds_lock) return;
    Thread& self = *own_thread;
    const bool has_turn = turn == &self;
    if (!has_turn && !takes_turns(self)) return;
    const std::uint64_t taken = has_turn ? ++steps - steps_at_turn : 0;
    const bool shuffles = knobs().thread_order > threads_free && !self.is_main;
    if (!shuffles && taken % steps_between_looks != 0) return;
    lock_scheduler();
    if (turn != &self || (shuffles && choose() % (step == Step::synchronising ? 2 : 16) == 0)) {
        give_way(self);
    } else if (taken % steps_between_looks == 0) {
        scheduler_time += time_of_step * steps_between_looks;
        end_expired_waits();
        if (taken >= steps_in_long_turn || (self.is_main && !runs_first(self))) give_way_to_longest_waiting(self);
    }
    unlock_scheduler();
}

void yield_turn() {
    count_step(Step::plain);
    lock_scheduler();
    Thread& self = calling_thread();
    if (turn == &self) scheduler_time += millisecond / 10;
    end_expired_waits();
    give_way_to_longest_waiting(self);
    unlock_scheduler();
}

void sleep_for(Nanoseconds length) {
    {
        Waiting waiting;
        Thread& self = *own_thread;
        if (!self.is_main && spend_credit(self, length)) {
            pass_time_until(time_passed() + length);
        } else {
            waiting.wait(&self.deadline, length, false);
        }
    }
    pthread_testcancel();
}

Waiting::Waiting() {
    lock_scheduler();
    calling_thread();
}

Waiting::~Waiting() {
    if (woke_) give_way(*own_thread);
    unlock_scheduler();
}

bool Waiting::wait(const void* object, Nanoseconds patience, bool may_retry) {
    Thread& self = *own_thread;
    const Nanoseconds began = time_passed();
    self.timed_out = self.is_main && spend_credit(self, patience);
    if (!self.timed_out) {
        self.state = State::blocked;
        self.awaited = object;
        self.since = ++sequence;
        self.deadline = patience == forever ? forever : scheduler_time + patience;
        woke_ = false;
        step_aside(self, may_retry);
    }
    if (self.timed_out) pass_time_until(began + patience);
    return !self.timed_out;
}

int Waiting::wake(const void* object, int most) {
    const int woken = wake_waiters(object, most);
    woke_ = woke_ || woken > 0;
    if (woken > 0 && own_thread->is_main) own_thread->credit = head_start;
    return woken;
}

int start_thread(pthread_t* handle, const pthread_attr_t* attributes, ThreadBody body, void* argument) {
    lock_scheduler();
    Thread& self = calling_thread();
    Thread* thread = add_thread();
    if (thread) {
        thread->body = body;
        thread->argument = argument;
        thread->credit = self.credit = head_start;
        threaded = true;
    }
    unlock_scheduler();
    if (!thread) return EAGAIN;
    const int error = FORKPOINT_NEXT(pthread_create)(handle, attributes, run_thread, thread);
    lock_scheduler();
    if (error == 0) {
        thread->handle = *handle;
        make_ready(*thread);
        give_way(self);
    } else {
        thread->state = State::unused;
    }
    unlock_scheduler();
    return error;
}

int join_thread(pthread_t handle, void** result) {
    {
        Waiting waiting;
        for (Thread* thread = nullptr; (thread = thread_with(handle)) && thread != own_thread;) {
            waiting.wait(thread, forever, false);
        }
        own_thread->excused = true;
    }
    const int error = FORKPOINT_NEXT(pthread_join)(handle, result);
    const Waiting waiting;
    own_thread->excused = false;
    return error;
}

void interrupt_thread(pthread_t handle) {
    Waiting waiting;
    const Thread* thread = thread_with(handle);
    if (thread && thread->awaited) waiting.wake(thread->awaited, INT_MAX);
}

}  // namespace forkpoint::preload
