#include "inspector/symbols/build_id.hpp"

#include <elfutils/libdwelf.h>
#include <gelf.h>

#include <cstdio>
#include <memory>

#include "core/state/value.hpp"

namespace forkpoint::blame {
namespace {

bool holds_code(Elf* elf) {
    for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR) != 0)
            return header.sh_type != SHT_NOBITS;
    }
    return true;
}

}  // namespace

std::string build_id_of(const std::filesystem::path& file, DebugFiles debug_files) {
    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(file.c_str(), "rbe"), std::fclose);
    if (!stream) return {};
    elf_version(EV_CURRENT);
    const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(fileno(stream.get()), ELF_C_READ, nullptr), elf_end);
    const void* id = nullptr;
    const ssize_t size =
        elf && elf_kind(elf.get()) == ELF_K_ELF && (debug_files == DebugFiles::count || holds_code(elf.get()))
            ? dwelf_elf_gnu_build_id(elf.get(), &id)
            : 0;
    return size > 0 ? detail::hex_text({static_cast<const std::byte*>(id), static_cast<std::size_t>(size)}) : "";
}

}  // namespace forkpoint::blame
