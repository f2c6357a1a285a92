// Whether this process is the game, which knobs are in force, and the receipt for the tools.

#include <fcntl.h>
#include <link.h>

#include <algorithm>
#include <bit>
#include <cfenv>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <string_view>

#include "inspector/preload/library.hpp"
#include "inspector/preload/scheduler.hpp"

extern "C" {
__attribute__((weak, visibility("default"))) void __asan_init();
__attribute__((weak, visibility("default"))) void __msan_init();
__attribute__((weak, visibility("default"))) void __tsan_init();
}

namespace forkpoint::preload {
namespace {

enum class Role : std::uint8_t { unknown, bystander, game };

Role role = Role::unknown;
Knobs asked_for;
Knobs before_mark;
std::atomic<const Knobs*> in_force{&before_mark};

bool read_knobs() {
    constexpr std::size_t digits = 8;
    const char* text = std::getenv(knobs_variable);
    KnobWords words{};
    if (!text || std::strlen(text) != words.size() * digits) return false;
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::array<char, digits + 1> word{};
        std::memcpy(word.data(), text + i * digits, digits);
        words[i] = static_cast<std::uint32_t>(std::strtoul(word.data(), nullptr, 16));
    }
    asked_for = std::bit_cast<Knobs>(words);
    before_mark = {.placement = asked_for.placement, .hold_freed_mb = asked_for.hold_freed_mb};
    if (asked_for.waits_for_mark == 0) in_force = &asked_for;
    return true;
}

bool was_given_a_job() {
    static std::array<char, 1 << 16> words;
    const int file = FORKPOINT_NEXT(open)("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
    if (file < 0) return false;
    const ssize_t size = read(file, words.data(), words.size());
    close(file);
    constexpr std::string_view flag = "--forkpoint-replay";
    return size > 0 && memmem(words.data(), static_cast<std::size_t>(size), flag.data(), flag.size());
}

/// A game in C# links nothing until it runs, and a script that only logs never does.
bool is_a_games_runtime(std::string_view name) {
    const auto begins = [&](const char* start) { return name.starts_with(start); };
    return std::ranges::any_of(std::array{"mono", "dotnet"}, begins) ||
           (std::getenv(steps_variable) && std::ranges::any_of(std::array{"node", "godot", "python", "lua"}, begins));
}

bool is_a_system_program() {
    std::array<char, PATH_MAX> path{};
    if (readlink("/proc/self/exe", path.data(), path.size() - 1) < 0) return false;
    const std::string_view file = path.data();
    return (file.starts_with("/usr/bin/") || file.starts_with("/bin/")) &&
           !is_a_games_runtime(std::strrchr(path.data(), '/') + 1);
}

int reads_jobs(dl_phdr_info* module, std::size_t /*size*/, void* /*unused*/) {
    constexpr std::string_view job_format = "forkpoint-replay-job";
    if (std::strstr(module->dlpi_name, library_name)) return 0;
    for (const ElfW(Phdr) & segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
        if (segment.p_type != PT_LOAD || (segment.p_flags & (PF_R | PF_W)) != PF_R) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
        const auto* start = reinterpret_cast<const void*>(module->dlpi_addr + segment.p_vaddr);
        if (memmem(start, segment.p_filesz, job_format.data(), job_format.size())) return 1;
    }
    return 0;
}

/// Shells, `env` and debuggers are given the job as well. They come with the system, and cannot read it.
bool is_the_game() {
    if (__asan_init || __msan_init || __tsan_init || !was_given_a_job()) return false;
    return !is_a_system_program() || dl_iterate_phdr(reads_jobs, nullptr) != 0;
}

void set_float_mode() {
    if (knobs().float_mode == 0) return;
    constexpr std::array directions{FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    const std::uint32_t mode = knobs().float_mode - 1;
    std::fesetround(directions[mode / 2 % directions.size()]);
    [[maybe_unused]] const bool flushes = mode % 2 != 0;
#if defined(__x86_64__)
    constexpr unsigned flush_bits = 0x8040;
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~flush_bits) | (flushes ? flush_bits : 0));
#elif defined(__aarch64__)
    constexpr std::uint64_t flush_bit = 1 << 24;
    std::uint64_t control = 0;
    asm volatile("mrs %0, fpcr" : "=r"(control));
    asm volatile("msr fpcr, %0" : : "r"((control & ~flush_bit) | (flushes ? flush_bit : 0)));
#endif
}

__attribute__((constructor)) void start_library() {
    if (!in_effect()) return;
    keep_heap_across_forks();
    keep_scheduler_across_forks();
    set_float_mode();
}

/// A program with an allocator of its own comes before us in the search for symbols.
bool serves_malloc() {
    void* block = std::malloc(1);
    const bool ours = owns_block(block);
    std::free(block);
    return ours;
}

/// Only the game writes a job's status or reads its steps, so a receipt that comes with that cannot be a launcher's.
void write_receipt_beside(const char* file) {
    std::array<char, PATH_MAX> path{};
    const char* slash = std::strrchr(file, '/');
    if (!slash || !serves_malloc()) return;
    std::snprintf(path.data(), path.size(), "%.*s/%s", static_cast<int>(slash - file), file, receipt_name);
    const int receipt = FORKPOINT_NEXT(open)(path.data(), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    if (receipt >= 0) close(receipt);
}

}  // namespace

void* find_next(const char* name) {
    // Older loaders would give the condition variables of before 2003.
    void* found = std::strncmp(name, "pthread_cond_", 13) == 0 && !std::strstr(name, "clock")
                      ? dlvsym(RTLD_NEXT, name, "GLIBC_2.3.2")
                      : nullptr;
    return found ? found : dlsym(RTLD_NEXT, name);
}

bool in_effect() {
    if (role == Role::unknown && environ) {
        role = Role::bystander;
        if (read_knobs() && is_the_game() && open_heap()) role = Role::game;
    }
    return role == Role::game;
}

const Knobs& knobs() {
    return *in_force.load(std::memory_order_relaxed);
}

bool pass_mark() {
    if (asked_for.waits_for_mark == 0) return false;
    if (in_force.exchange(&asked_for) == &asked_for) return true;
    fill_freed_blocks();
    set_float_mode();
    return true;
}

void note_opening(const char* path) {
    const char* wanted = in_effect() ? std::getenv(steps_variable) : nullptr;
    if (wanted && std::strcmp(path, wanted) == 0) write_receipt_beside(path);
}

FORKPOINT_INTERPOSE int rename(const char* from, const char* to) {
    if (in_effect() && std::strstr(from, ".status.part")) write_receipt_beside(to);
    return FORKPOINT_NEXT(rename)(from, to);
}

}  // namespace forkpoint::preload
