#include <fmt/format.h>

#include <cstdint>
#include <cstring>
#include <span>

#if defined(__linux__)
#include <link.h>
#endif

#include "recorder/platform/modules.hpp"

namespace forkpoint::detail {

#if defined(__linux__)

namespace {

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

struct ModuleSearch {
    std::uintptr_t address = 0;
    std::vector<Module> found;
};

int add_module(dl_phdr_info* object, std::size_t /*size*/, void* out) {
    ModuleSearch& search = *static_cast<ModuleSearch*>(out);
    Module& module = search.found.emplace_back(Module{object->dlpi_name ? object->dlpi_name : ""});
    for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
        const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
        if (segment.p_type == PT_LOAD && search.address - start < segment.p_memsz) module.holds_address = true;
        if (segment.p_type != PT_NOTE || !module.build_id.empty()) continue;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
        const auto* notes = reinterpret_cast<const unsigned char*>(start);
        module.build_id = build_id_in(notes, segment.p_memsz, segment.p_align == 8 ? 8 : 4);
    }
    return 0;
}

/// Ends the search at the first object, which is the executable, with 1 if that holds the bytes.
int holds_bytes(dl_phdr_info* object, std::size_t /*size*/, void* wanted) {
    const ByteView bytes = *static_cast<ByteView*>(wanted);
    for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
        const std::uintptr_t at = reinterpret_cast<std::uintptr_t>(bytes.data()) - object->dlpi_addr - segment.p_vaddr;
        if (segment.p_type == PT_LOAD && at < segment.p_memsz && bytes.size() <= segment.p_memsz - at) return 1;
    }
    return -1;
}

}  // namespace

bool lies_in_executable(ByteView bytes) {
    return !bytes.empty() && dl_iterate_phdr(holds_bytes, &bytes) == 1;
}

std::vector<Module> loaded_modules(const void* address) {
    ModuleSearch search{reinterpret_cast<std::uintptr_t>(address)};
    dl_iterate_phdr(add_module, &search);
    // The loader gives the executable no name.
    std::error_code ignored;
    if (!search.found.empty()) search.found.front().path = std::filesystem::read_symlink("/proc/self/exe", ignored);
    return std::move(search.found);
}

#else

bool lies_in_executable(ByteView /*bytes*/) {
    return false;
}

std::vector<Module> loaded_modules(const void* /*address*/) {
    return {};
}

#endif

}  // namespace forkpoint::detail
