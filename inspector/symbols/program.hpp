#pragma once

#include "inspector/symbols/modules.hpp"
#include "inspector/symbols/type_reader.hpp"

namespace forkpoint::blame {

/// The innermost frame in the game's own source, with the stack. Absent if there is none.
std::optional<Location> own_location(std::vector<Location> frames, analysis::How how);

/// The game's code and data, by the names that its source has.
class Program {
public:
    explicit Program(int process);

    const Modules& modules() const { return modules_; }
    bool has_debug_information() const;

    /// The calls that led to an instruction, innermost first, each by an address within it.
    std::vector<Address> stack_of(const Registers& registers, const Memory& memory) const;
    /// The same with their lines, and with inlined calls.
    std::vector<Location> frames_of(std::span<const Address> stack) const;
    std::optional<Location> locate(std::span<const Address> stack, analysis::How how) const {
        return own_location(frames_of(stack), how);
    }

    /// How many of the innermost inlined functions at an instruction are passed numbers, and nothing else.
    std::size_t inlined_on_numbers(Address pc);

    /// The game's globals and statics, the thread's thread-locals, and the locals of its stack from the outside in.
    std::vector<Root> roots(const Registers& registers, const Memory& memory);
    /// The class whose table of virtual functions this is. Null if that is not known.
    const DataType* class_of_table(Address table);
    /// The game's own symbol at an address, for data without debug information. Empty if there is none.
    std::string own_symbol_at(Address address) const;

private:
    Modules modules_;
    TypeReader types_;
    std::map<Address, const DataType*> classes_by_table_;
};

}  // namespace forkpoint::blame
