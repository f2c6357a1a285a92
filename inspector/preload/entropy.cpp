// The system's random numbers, from a seed.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/random.h>

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "inspector/preload/library.hpp"

// Not every C library declares these.
extern "C" std::uint32_t arc4random() noexcept;
extern "C" void arc4random_buf(void* bytes, std::size_t count) noexcept;
extern "C" std::uint32_t arc4random_uniform(std::uint32_t bound) noexcept;
/// libstdc++'s std::random_device, which otherwise asks the processor.
extern "C" unsigned _ZNSt13random_device9_M_getvalEv(void* device);

namespace forkpoint::preload {
namespace {

std::atomic<std::uint64_t> words_drawn;

std::uint64_t draw_word() {
    return scrambled(std::uint64_t{knobs().entropy} << 40 | words_drawn++);
}

bool is_random_device(const char* path) {
    return in_effect() && (std::strcmp(path, "/dev/urandom") == 0 || std::strcmp(path, "/dev/random") == 0);
}

/// A file that stands in for the device. It has an end, but one that few games will reach.
int open_random_file() {
    constexpr int pieces = 256;
    const int file = memfd_create("random", MFD_CLOEXEC);
    std::array<char, 4096> piece{};
    for (int i = 0; i < pieces && file >= 0; ++i) {
        draw_bytes(piece.data(), piece.size());
        if (pwrite(file, piece.data(), piece.size(), i * std::ssize(piece)) < 0) break;
    }
    return file;
}

bool takes_a_mode(int flags) {
    return (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE;
}

}  // namespace

void draw_bytes(void* bytes, std::size_t count) {
    for (std::size_t done = 0; done < count; done += sizeof(std::uint64_t)) {
        const std::uint64_t word = draw_word();
        std::memcpy(static_cast<char*>(bytes) + done, &word, std::min(sizeof word, count - done));
    }
}

FORKPOINT_INTERPOSE ssize_t getrandom(void* bytes, std::size_t count, unsigned flags) {
    if (!in_effect()) return FORKPOINT_NEXT(getrandom)(bytes, count, flags);
    draw_bytes(bytes, count);
    return static_cast<ssize_t>(count);
}

FORKPOINT_INTERPOSE int getentropy(void* bytes, std::size_t count) {
    if (!in_effect()) return FORKPOINT_NEXT(getentropy)(bytes, count);
    draw_bytes(bytes, count);
    return 0;
}

FORKPOINT_INTERPOSE std::uint32_t arc4random() noexcept {
    return in_effect() ? static_cast<std::uint32_t>(draw_word()) : FORKPOINT_NEXT(arc4random)();
}

FORKPOINT_INTERPOSE void arc4random_buf(void* bytes, std::size_t count) noexcept {
    in_effect() ? draw_bytes(bytes, count) : FORKPOINT_NEXT(arc4random_buf)(bytes, count);
}

FORKPOINT_INTERPOSE std::uint32_t arc4random_uniform(std::uint32_t bound) noexcept {
    if (!in_effect()) return FORKPOINT_NEXT(arc4random_uniform)(bound);
    return static_cast<std::uint32_t>(draw_word() % std::max(bound, 1U));
}

FORKPOINT_INTERPOSE unsigned _ZNSt13random_device9_M_getvalEv(void* device) {
    if (in_effect()) return static_cast<unsigned>(draw_word());
    if (const auto next = FORKPOINT_NEXT(_ZNSt13random_device9_M_getvalEv)) return next(device);
    // A plug-in may have brought the C++ library, where the search does not look.
    unsigned number = 0;
    return FORKPOINT_NEXT(getentropy)(&number, sizeof number) == 0 ? number : 0;
}

FORKPOINT_INTERPOSE int open(const char* path, int flags, ...) {
    std::va_list rest;
    va_start(rest, flags);
    const mode_t mode = takes_a_mode(flags) ? va_arg(rest, mode_t) : 0;
    va_end(rest);
    note_opening(path);
    return is_random_device(path) ? open_random_file() : FORKPOINT_NEXT(open)(path, flags, mode);
}

FORKPOINT_INTERPOSE std::FILE* fopen(const char* path, const char* mode) {
    note_opening(path);
    return is_random_device(path) ? fdopen(open_random_file(), mode) : FORKPOINT_NEXT(fopen)(path, mode);
}

// On 64-bit systems these are the same functions.
FORKPOINT_INTERPOSE int open64(const char* path, int flags, ...) __attribute__((alias("open")));
FORKPOINT_INTERPOSE std::FILE* fopen64(const char* path, const char* mode) {
    return fopen(path, mode);
}

}  // namespace forkpoint::preload
