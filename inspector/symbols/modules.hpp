#pragma once

#include <elfutils/libdwfl.h>

#include <deque>
#include <memory>

#include "inspector/symbols/debug_index.hpp"

namespace forkpoint::blame {

/// The executable, or a shared library.
struct Module {
    Dwfl_Module* handle = nullptr;
    std::string path;
    Span span;
    /// What is added to the addresses that its file has.
    Address bias = 0;
    /// Not the system's, and not Forkpoint's.
    bool is_own = false;

    /// Null if it is not the game's own, or has no debug information.
    const DebugIndex* index() const;
    /// The symbol that covers an address, as the linker has it. Empty if there is none.
    std::string_view symbol_at(Address address) const;
    /// The function whose address the loader puts into this slot. Empty if there is none.
    std::string import_at(Address slot) const;
    /// The defined symbols whose names begin so.
    std::multimap<std::string, Address> symbols(std::string_view prefix) const;
    /// What the notes of this owner say: each one's type, its content, and the address of that.
    struct Note {
        std::uint32_t type = 0;
        Address address = 0;
        Bytes content;
    };
    std::vector<Note> notes(std::string_view owner) const;
    bool has_thread_locals() const;

    mutable std::optional<std::unique_ptr<DebugIndex>> lazy_index{};
};

/// One call on a thread's stack.
struct StackFrame {
    /// Within the instruction that is being run, which for all but the innermost is a call.
    Address pc = 0;
    Registers registers;
};

/// What a process has mapped. It serves any process with the same layout, and outlives them all.
class Modules {
public:
    /// Throws formats::Error.
    explicit Modules(int process);

    const std::deque<Module>& all() const { return modules_; }
    const Module* at(Address address) const;
    /// Innermost first.
    std::vector<StackFrame> unwind(const Registers& registers, const Memory& memory) const;

    /// What libdw's callbacks read from.
    struct Thread {
        const Registers* registers = nullptr;
        const Memory* memory = nullptr;
    };

private:
    std::unique_ptr<Dwfl, void (*)(Dwfl*)> dwfl_;
    std::deque<Module> modules_;
    std::unique_ptr<Thread> thread_ = std::make_unique<Thread>();
};

}  // namespace forkpoint::blame
