// Prints what a program sees of one part of its surroundings: preload-probe PART --forkpoint-replay

#include <malloc.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/random.h>
#include <sys/sysinfo.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <threads.h>
#include <unistd.h>

#include <barrier>
#include <cfenv>
#include <condition_variable>
#include <cstring>
#include <fstream>
#include <functional>
#include <future>
#include <iostream>
#include <map>
#include <random>
#include <shared_mutex>

#include "inspector/preload/knobs.hpp"

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

template <class... Values>
void say(const Values&... values) {
    ((std::cout << values << ' '), ...);
}

/// Out of the compiler's sight, which would warn of what is done on purpose.
unsigned char* unseen(void* block) {
    void* volatile hidden = block;
    return static_cast<unsigned char*>(hidden);
}

void fills() {
    unsigned char* block = unseen(std::malloc(40));
    say(+block[39]);
    std::memset(block, 1, 40);
    std::free(unseen(block));
    say(+block[0]);
    say(+unseen(std::calloc(40, 1))[0]);
    block = unseen(std::malloc(3000));
    block[2999] = 2;
    block = unseen(std::realloc(block, 4000));
    say(+block[2999], +block[3999]);
    block = unseen(std::realloc(block, 400'000));
    say(+block[2999], +block[399'999]);
}

void fills_from_mark() {
    unsigned char* early = unseen(std::malloc(40));
    unsigned char* freed = unseen(std::malloc(500));
    freed[0] = 1;
    std::free(unseen(freed));
    say(+freed[0], std::fegetround() == FE_UPWARD);
    std::this_thread::sleep_for(std::chrono::milliseconds(forkpoint::preload::mark_pause_ms));
    say(+early[0], +freed[0], +unseen(std::malloc(40))[0], std::fegetround() == FE_UPWARD);
}

void addresses() {
    for (std::size_t i = 0; i < 600; ++i) {
        const std::size_t alignment = std::size_t{8} << i % 14;
        const std::size_t size = i == 7 ? std::size_t{3} << 30 : i * i % 5000;
        void* block = i % 2 == 0 ? std::malloc(size) : std::aligned_alloc(alignment, size);
        const auto address = reinterpret_cast<std::uintptr_t>(block);
        if (malloc_usable_size(block) < size || address % (i % 2 == 0 ? 16 : alignment) != 0) std::abort();
        say(address);
        if (i % 3 == 0) std::free(block);
    }
    const volatile std::size_t huge = SIZE_MAX / 2;
    if (unseen(std::malloc(huge)) || unseen(std::calloc(huge, 4))) std::abort();
}

void clocks() {
    timeval day{};
    gettimeofday(&day, nullptr);
    timespec exact{};
    timespec_get(&exact, TIME_UTC);
    say(std::time(nullptr), std::clock(), day.tv_usec, exact.tv_nsec, Clock::now().time_since_epoch().count());
}

void entropy() {
    std::array<unsigned, 3> words{};
    if (getrandom(&words[0], sizeof(unsigned), 0) < 0 || getentropy(&words[1], sizeof(unsigned)) < 0) std::abort();
    std::ifstream("/dev/urandom").read(reinterpret_cast<char*>(&words[2]), sizeof(unsigned));
    say(words[0], words[1], words[2], std::random_device()());
}

void cores() {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    say(sysconf(_SC_NPROCESSORS_ONLN), get_nprocs(), CPU_COUNT(&set), std::thread::hardware_concurrency());
}

/// Six hours of waiting.
void waits() {
    const Clock::time_point began = Clock::now();
    std::this_thread::sleep_for(1h);
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable never;
    never.wait_for(lock, 1h, [] { return false; });
    never.wait_until(lock, std::chrono::system_clock::now() + 1h, [] { return false; });
    std::promise<void> promise;
    say(promise.get_future().wait_for(1h) == std::future_status::timeout);
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    const timespec deadline{std::time(nullptr) + 3601, 0};
    say(sem_timedwait(&semaphore, &deadline));
    std::async(std::launch::async, [] { sleep(3600); }).get();
    for (const auto end = Clock::now() + 20ms; Clock::now() < end;) poll(nullptr, 0, 5);
    for (const auto end = Clock::now() + 20ms; Clock::now() < end;) continue;
    say((Clock::now() - began) / 1h);
}

void order() {
    std::mutex mutex;
    std::condition_variable go;
    bool going = false;
    std::string ran;
    std::vector<std::thread> pool;
    for (const char name : {'a', 'b', 'c'}) {
        pool.emplace_back([&, name] {
            std::unique_lock lock(mutex);
            go.wait(lock, [&] { return going; });
            ran += name;
        });
    }
    std::this_thread::sleep_for(1s);
    std::unique_lock lock(mutex);
    going = true;
    go.notify_all();
    lock.unlock();
    lock.lock();
    ran += 'm';
    lock.unlock();
    for (std::thread& thread : pool) thread.join();
    say(ran);
}

int count_in_c11(void* counter) {
    static mtx_t mutex;
    mtx_lock(&mutex);
    ++*static_cast<int*>(counter);
    mtx_unlock(&mutex);
    return -3;
}

/// Each way in which threads wait for each other, used soundly.
void cooperation() {
    constexpr int members = 3;
    std::barrier modern(members);
    pthread_barrier_t posix;
    pthread_barrier_init(&posix, nullptr, members);
    std::shared_mutex shared;
    int sum = 0;
    std::vector<std::thread> team(members);
    for (std::thread& member : team) {
        member = std::thread([&] {
            for (int round = 0; round < 50; ++round) {
                modern.arrive_and_wait();
                const std::vector<int> garbage(100 + round);
                const int seen = (std::shared_lock(shared), sum);
                pthread_barrier_wait(&posix);
                const std::unique_lock lock(shared);
                sum += seen == round * members ? 1 : 1000;
            }
        });
    }
    for (std::thread& member : team) member.join();

    std::array<int, 2> pipe_ends{};
    if (pipe(pipe_ends.data()) != 0) std::abort();
    std::atomic<char> heard{0};
    std::thread listener([&] {
        char byte = 0;
        if (read(pipe_ends[0], &byte, 1) == 1) heard = byte;
    });
    if (write(pipe_ends[1], "x", 1) != 1) std::abort();
    while (heard == 0) continue;
    listener.join();

    thrd_t c11{};
    int result = 0;
    thrd_create(&c11, count_in_c11, &sum);
    thrd_join(c11, &result);

    std::thread sleeper([] {
        while (true) usleep(1000);
    });
    const pid_t child = fork();
    if (child == 0) _exit(std::async(std::launch::async, [] { return *std::make_unique<int>(4); }).get());
    int status = 0;
    waitpid(child, &status, 0);
    pthread_cancel(sleeper.native_handle());
    sleeper.join();
    say(sum, heard.load(), result, WEXITSTATUS(status));
}

}  // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)()> parts{{"fills", fills},
                                                  {"fills-from-mark", fills_from_mark},
                                                  {"addresses", addresses},
                                                  {"clocks", clocks},
                                                  {"entropy", entropy},
                                                  {"cores", cores},
                                                  {"waits", waits},
                                                  {"order", order},
                                                  {"cooperation", cooperation}};
    if (argc < 2 || !parts.contains(argv[1])) return 2;
    parts.find(argv[1])->second();
    return 0;
}
