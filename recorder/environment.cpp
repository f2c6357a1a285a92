// Every call to the operating system or the CPU that the recorder makes is in this file.

#include "recorder/environment.hpp"

#include <fmt/format.h>

#include <array>
#include <cfenv>
#include <cstring>
#include <limits>

#if defined(__linux__)
#include <link.h>
#endif
#if defined(_M_X64) || defined(_M_IX86)
#include <intrin.h>
#elif defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

namespace forkpoint::detail {
namespace {

std::string compiler_name() {
#if defined(__clang__)
    return fmt::format("Clang {}.{}.{}", __clang_major__, __clang_minor__, __clang_patchlevel__);
#elif defined(__GNUC__)
    return fmt::format("GCC {}.{}.{}", __GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#elif defined(_MSC_FULL_VER)
    return fmt::format("MSVC {}", _MSC_FULL_VER);
#else
    return "unknown";
#endif
}

std::string standard_library_name() {
#if defined(_LIBCPP_VERSION)
    return fmt::format("libc++ {}", _LIBCPP_VERSION);
#elif defined(_GLIBCXX_RELEASE)
    return fmt::format("libstdc++ {}", _GLIBCXX_RELEASE);
#elif defined(_MSVC_STL_VERSION)
    return fmt::format("Microsoft STL {}", _MSVC_STL_VERSION);
#else
    return "unknown";
#endif
}

std::string cpu_name() {
#if defined(_M_X64) || defined(_M_IX86) || defined(__x86_64__) || defined(__i386__)
    std::array<char, 49> brand{};
    for (unsigned part = 0; part < 3; ++part) {
        std::array<unsigned, 4> words{};
#if defined(_MSC_VER)
        __cpuid(reinterpret_cast<int*>(words.data()), static_cast<int>(0x80000002 + part));
#else
        __get_cpuid(0x80000002 + part, &words[0], &words[1], &words[2], &words[3]);
#endif
        std::memcpy(&brand[part * sizeof words], words.data(), sizeof words);
    }
    std::string name = fmt::format("{} {}", sizeof(void*) == 8 ? "x86-64" : "x86", brand.data());
    name.erase(name.find_last_not_of(' ') + 1);
    return name;
#elif defined(__aarch64__) || defined(_M_ARM64)
    return "arm64";
#else
    return "unknown";
#endif
}

std::string floating_point_mode() {
    const int rounding = std::fegetround();
    const char* direction = rounding == FE_TONEAREST  ? "to nearest"
                            : rounding == FE_UPWARD   ? "up"
                            : rounding == FE_DOWNWARD ? "down"
                                                      : "toward zero";
    // Trying it finds flush-to-zero on any CPU, whichever register holds the switch.
    volatile float tiny = std::numeric_limits<float>::min();
    tiny = tiny / 2;
    return fmt::format("round {}, denormals {}", direction, tiny == 0 ? "flushed" : "kept");
}

#if defined(__linux__)
std::string build_id_in(const unsigned char* notes, std::size_t size, std::size_t alignment) {
    const auto aligned = [alignment](std::size_t at) { return (at + alignment - 1) / alignment * alignment; };
    for (std::size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
        ElfW(Nhdr) note;
        std::memcpy(&note, notes + at, sizeof note);
        const std::size_t name = at + sizeof note;
        const std::size_t content = aligned(name + note.n_namesz);
        at = aligned(content + note.n_descsz);
        if (note.n_type != NT_GNU_BUILD_ID || note.n_namesz != 4 || std::memcmp(notes + name, "GNU", 4) != 0) continue;
        std::string id;
        for (std::size_t i = 0; i < note.n_descsz; ++i) id += fmt::format("{:02x}", notes[content + i]);
        return id;
    }
    return {};
}

int read_build_id(dl_phdr_info* object, std::size_t /*size*/, void* out) {
    std::string& id = *static_cast<std::string*>(out);
    for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
        if (segment.p_type != PT_NOTE || !id.empty()) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
        const auto* notes = reinterpret_cast<const unsigned char*>(object->dlpi_addr + segment.p_vaddr);
        id = build_id_in(notes, segment.p_memsz, segment.p_align == 8 ? 8 : 4);
    }
    return 1;  // The first object is the executable.
}
#endif

}  // namespace

std::string executable_build_id() {
    std::string id;
#if defined(__linux__)
    dl_iterate_phdr(read_build_id, &id);
#endif
    return id;
}

std::map<std::string, std::string> current_environment() {
    return {{"compiler", compiler_name()},
            {"standard_library", standard_library_name()},
            {"cpu", cpu_name()},
            {"floating_point", floating_point_mode()}};
}

void add_environment(TrackInfo& info) {
    info.environment.merge(current_environment());
    if (info.setup.build_id.empty()) info.setup.build_id = executable_build_id();
}

}  // namespace forkpoint::detail
