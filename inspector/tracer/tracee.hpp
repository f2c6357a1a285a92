#pragma once

#include <sys/types.h>

#include <memory>

#include "inspector/run/launcher.hpp"
#include "inspector/symbols/memory.hpp"
#include "inspector/tracer/patience.hpp"

namespace forkpoint::blame {

/// Up to 8 bytes, aligned to their number.
struct Watch {
    Address address = 0;
    std::size_t size = 1;
    bool reads_too = false;
    /// It stops a thread before the instruction there. Its size is 1.
    bool is_code = false;

    /// The largest that starts at the address and stays within `size`.
    static Watch over(Address address, std::size_t size, bool reads_too = false);
};
inline constexpr std::size_t most_watches = 4;

/// The memory of a process that we trace. Code can be written too.
class LiveMemory final : public Memory {
public:
    explicit LiveMemory(pid_t task);
    ~LiveMemory() override;
    LiveMemory(const LiveMemory&) = delete;
    LiveMemory& operator=(const LiveMemory&) = delete;

    std::size_t read(Address address, std::span<std::byte> out) const override;
    /// Throws formats::Error if it is not mapped.
    void write(Address address, ByteView bytes) const;

private:
    int file_;
};

/// A thread that stands at a trap or a fault, and stays there until it is resumed.
struct Stop {
    pid_t task = 0;
    int signal = 0;
    /// As in siginfo_t.
    int code = 0;
    Address fault = 0;
};

/// A program under ptrace, with all the threads and processes that it starts. They end with this object, or with our
/// own process. It is for one thread, and its calls throw formats::Error.
class Tracee {
public:
    /// Starts with address randomisation off. The heap of each program starts `heap_gap` later than it would.
    Tracee(const analysis::Launch& launch, std::uint64_t heap_gap);
    ~Tracee();
    Tracee(const Tracee&) = delete;
    Tracee& operator=(const Tracee&) = delete;

    /// Deals with whatever has happened, and does not wait. Throws once the game has ended.
    std::optional<Stop> poll();
    Stop wait(const Patience& patience);
    void resume(pid_t task, int signal = 0);

    /// Takes a stopped thread for the one that ticks, and holds the others of its process until the next poll.
    void settle_on(pid_t task, const Patience& patience);
    pid_t main() const { return main_; }
    bool has_threads() const;
    const LiveMemory& memory() const { return *memory_; }

    static Registers registers(pid_t task);
    /// The low 16 bytes of one of the first 16. Empty for any other.
    static Bytes vector_register(pid_t task, int number);

    /// Makes the stopped main thread do a system call. Returns the result, or minus the error's number.
    std::int64_t call(long number, std::array<std::uint64_t, 6> arguments, const Patience& patience);
    /// A copy of the stopped process, with the main thread alone.
    std::unique_ptr<Tracee> fork(const Patience& patience);

    /// For all threads and processes, those to come too. Throws Code::unsupported if the machine has no watchpoints.
    void watch(std::vector<Watch> watches, const Patience& patience);
    /// One bit for each watch that made this thread stop.
    static unsigned take_hits(pid_t task);

    /// Told of each new thread or process before it runs.
    std::function<void(pid_t)> on_birth;

private:
    struct Task {
        bool is_new = false;
        bool is_running = true;
        /// What waitpid said, and poll() has yet to deal with.
        std::optional<int> status;
    };

    Tracee() = default;
    std::optional<Stop> handle(pid_t task, int status);
    void after_exec(pid_t task);
    void hold(pid_t task, const Patience& patience);
    void arm(pid_t task) const;

    std::map<pid_t, Task> tasks_;
    pid_t main_ = 0;
    std::uint64_t heap_gap_ = 0;
    std::vector<Watch> watches_;
    std::unique_ptr<LiveMemory> memory_;
    Address system_call_ = 0;
    std::string end_ = "it ended";
};

}  // namespace forkpoint::blame
