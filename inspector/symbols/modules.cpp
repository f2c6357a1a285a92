#include "inspector/symbols/modules.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "formats/base/error.hpp"
#include "inspector/symbols/ownership.hpp"

namespace forkpoint::blame {
namespace {

constexpr std::size_t deepest_stack = 256;
constexpr pid_t only_thread = 1;

/// The system's debug files are large, and would only add lines that the user cannot change.
int find_own_debug_file(Dwfl_Module* handle, void** user_data, const char* name, Dwarf_Addr base, const char* file,
                        const char* link, GElf_Word crc, char** found) {
    const auto* module = static_cast<const Module*>(*user_data);
    if (!module || (!module->is_own && is_system_path(module->path))) return -1;
    return dwfl_standard_find_debuginfo(handle, user_data, name, base, file, link, crc, found);
}

constexpr Dwfl_Callbacks module_callbacks{.find_elf = dwfl_linux_proc_find_elf, .find_debuginfo = find_own_debug_file};

constexpr Dwfl_Thread_Callbacks thread_callbacks{
    .next_thread = [](Dwfl*, void* thread, void** last) -> pid_t {
        return std::exchange(*last, thread) ? 0 : only_thread;
    },
    .memory_read =
        [](Dwfl*, Dwarf_Addr address, Dwarf_Word* result, void* thread) {
            const std::optional<std::uint64_t> word = static_cast<Modules::Thread*>(thread)->memory->number(address);
            *result = word.value_or(0);
            return word.has_value();
        },
    .set_initial_registers =
        [](Dwfl_Thread* handle, void* thread) {
            const auto& general = static_cast<Modules::Thread*>(thread)->registers->general;
            return dwfl_thread_state_registers(handle, 0, static_cast<unsigned>(general.size()), general.data());
        },
};

int take_frame(Dwfl_Frame* state, void* argument) {
    auto& frames = *static_cast<std::vector<StackFrame>*>(argument);
    // A register that a call did not save still has its value.
    StackFrame frame = frames.back();
    bool is_running = false;
    if (!dwfl_frame_pc(state, &frame.pc, &is_running)) return DWARF_CB_ABORT;
    if (!is_running) --frame.pc;
    for (unsigned number = 0; number < frame.registers.general.size(); ++number) {
        Dwarf_Word value = 0;
        if (dwfl_frame_reg(state, number, &value) == 0) frame.registers.general[number] = value;
    }
    frames.push_back(frame);
    return frames.size() > deepest_stack ? DWARF_CB_ABORT : DWARF_CB_OK;
}

std::vector<GElf_Phdr> segments_of(Elf* elf, std::uint32_t type) {
    std::vector<GElf_Phdr> segments;
    GElf_Phdr segment;
    for (int index = 0; elf && gelf_getphdr(elf, index, &segment); ++index) {
        if (segment.p_type == type) segments.push_back(segment);
    }
    return segments;
}

Elf* elf_of(const Module& module) {
    GElf_Addr bias = 0;
    return dwfl_module_getelf(module.handle, &bias);
}

}  // namespace

const DebugIndex* Module::index() const {
    if (!lazy_index) {
        Dwarf_Addr debug_bias = 0;
        Dwarf* dwarf = is_own ? dwfl_module_getdwarf(handle, &debug_bias) : nullptr;
        lazy_index = dwarf ? std::make_unique<DebugIndex>(dwarf) : nullptr;
    }
    return lazy_index->get();
}

std::string_view Module::symbol_at(Address address) const {
    GElf_Off offset = 0;
    GElf_Sym symbol;
    const char* name = dwfl_module_addrinfo(handle, address, &offset, &symbol, nullptr, nullptr, nullptr);
    return name && offset < symbol.st_size ? name : "";
}

std::string Module::import_at(Address slot) const {
    Elf* elf = elf_of(*this);
    for (Elf_Scn* section = nullptr; elf && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_RELA) continue;
        Elf_Scn* table = elf_getscn(elf, header.sh_link);
        GElf_Rela relocation;
        for (int index = 0; gelf_getrela(elf_getdata(section, nullptr), index, &relocation); ++index) {
            if (relocation.r_offset != slot - bias) continue;
            GElf_Sym symbol;
            const auto number = static_cast<int>(GELF_R_SYM(relocation.r_info));
            if (!gelf_getshdr(table, &header) || !gelf_getsym(elf_getdata(table, nullptr), number, &symbol)) return {};
            const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
            return name ? name : "";
        }
    }
    return {};
}

std::multimap<std::string, Address> Module::symbols(std::string_view prefix) const {
    std::multimap<std::string, Address> found;
    for (int index = dwfl_module_getsymtab(handle) - 1; index > 0; --index) {
        GElf_Sym symbol;
        GElf_Addr address = 0;
        GElf_Word section = 0;
        const char* name = dwfl_module_getsym_info(handle, index, &symbol, &address, &section, nullptr, nullptr);
        if (name && section != SHN_UNDEF && std::string_view(name).starts_with(prefix)) found.emplace(name, address);
    }
    return found;
}

std::vector<Module::Note> Module::notes(std::string_view owner) const {
    std::vector<Note> found;
    Elf* elf = elf_of(*this);
    for (const GElf_Phdr& segment : segments_of(elf, PT_NOTE)) {
        Elf_Data* data = elf_getdata_rawchunk(elf, static_cast<std::int64_t>(segment.p_offset), segment.p_filesz,
                                              segment.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR);
        GElf_Nhdr head;
        std::size_t name = 0;
        std::size_t content = 0;
        for (std::size_t next = 0; data && (next = gelf_getnote(data, next, &head, &name, &content)) != 0;) {
            const auto* bytes = static_cast<const std::byte*>(data->d_buf);
            if (head.n_namesz != owner.size() + 1) continue;
            if (std::string_view(reinterpret_cast<const char*>(bytes + name), owner.size()) != owner) continue;
            found.push_back(
                {head.n_type, bias + segment.p_vaddr + content, {bytes + content, bytes + content + head.n_descsz}});
        }
    }
    return found;
}

bool Module::has_thread_locals() const {
    return std::ranges::any_of(segments_of(elf_of(*this), PT_TLS),
                               [](const GElf_Phdr& segment) { return segment.p_memsz != 0; });
}

Modules::Modules(int process) : dwfl_(dwfl_begin(&module_callbacks), dwfl_end) {
    if (!dwfl_ || dwfl_linux_proc_report(dwfl_.get(), process) != 0 ||
        dwfl_report_end(dwfl_.get(), nullptr, nullptr) != 0) {
        throw formats::Error(Code::io, fmt::format("the game's modules cannot be listed: {}", dwfl_errmsg(-1)));
    }
    const auto take = [](Dwfl_Module* handle, void** user_data, const char* name, Dwarf_Addr, void* argument) -> int {
        Module module{handle, name};
        dwfl_module_info(handle, nullptr, &module.span.begin, &module.span.end, nullptr, nullptr, nullptr, nullptr);
        // Other mapped files, such as the recording, are listed too.
        if (dwfl_module_getelf(handle, &module.bias))
            *user_data = &static_cast<std::deque<Module>*>(argument)->emplace_back(std::move(module));
        return DWARF_CB_OK;
    };
    dwfl_getmodules(dwfl_.get(), take, &modules_, 0);
    std::error_code ignored;
    const std::filesystem::path program = std::filesystem::read_symlink(fmt::format("/proc/{}/exe", process), ignored);
    Elf* any = nullptr;
    for (Module& module : modules_) {
        const std::string file = std::filesystem::path(module.path).filename();
        const bool is_ours = file.starts_with("libforkpoint") || file.starts_with("forkpoint");
        module.is_own = module.path == program || !(is_ours || is_system_path(module.path));
        // What starts as zeros lies past the end of the file's own mapping.
        for (const GElf_Phdr& segment : segments_of(elf_of(module), PT_LOAD))
            module.span.end = std::max(module.span.end, module.bias + segment.p_vaddr + segment.p_memsz);
        if (!any) any = elf_of(module);
    }
    if (!dwfl_attach_state(dwfl_.get(), any, only_thread, &thread_callbacks, thread_.get())) {
        throw formats::Error(Code::unsupported, fmt::format("the game's stack cannot be read: {}", dwfl_errmsg(-1)));
    }
}

const Module* Modules::at(Address address) const {
    const auto found = std::ranges::find_if(modules_, [&](const Module& each) { return each.span.contains(address); });
    return found == modules_.end() ? nullptr : &*found;
}

std::vector<StackFrame> Modules::unwind(const Registers& registers, const Memory& memory) const {
    *thread_ = {&registers, &memory};
    std::vector<StackFrame> frames{{0, registers}};
    // The outermost frame often ends the walk with an error, and what came before it stands.
    dwfl_getthread_frames(dwfl_.get(), only_thread, take_frame, &frames);
    frames.erase(frames.begin());
    return frames;
}

}  // namespace forkpoint::blame
