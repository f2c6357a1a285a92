#pragma once

// Reads the standard library's containers as libstdc++ lays them out, and puts values into words.

#include "inspector/symbols/data_type.hpp"

namespace forkpoint::blame {

/// Of a vector or a string. Absent if the object is no sound one, as before it is built.
std::optional<Span> buffer_of(const DataType& type, Address object, const Memory& memory);
/// Of any other container, in the order of iteration.
std::optional<std::vector<Address>> elements_of(const DataType& type, Address object, const Memory& memory);
/// The word of a container that changes whenever its length does.
Address length_word_of(const DataType& type, Address object);

std::string number_text(const DataType& type, std::uint64_t bits);
/// "4", "true", "idle", "3 elements".
std::string value_text(const DataType& type, Address object, const Memory& memory);

}  // namespace forkpoint::blame
