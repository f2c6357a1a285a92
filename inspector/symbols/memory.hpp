#pragma once

#include <array>
#include <forkpoint/types.hpp>
#include <optional>
#include <unordered_map>

namespace forkpoint::blame {

using Address = std::uint64_t;

/// Half open.
struct Span {
    Address begin = 0;
    Address end = 0;
    bool contains(Address address) const { return begin <= address && address < end; }
    bool overlaps(const Span& other) const { return begin < other.end && other.begin < end; }
    std::uint64_t size() const { return end - begin; }
    bool operator==(const Span&) const = default;
};

/// The memory of another process.
class Memory {
public:
    virtual ~Memory() = default;
    /// Returns how many bytes could be read before the first that is not mapped.
    virtual std::size_t read(Address address, std::span<std::byte> out) const = 0;

    /// Empty unless all can be read.
    Bytes bytes(Address address, std::size_t size) const;
    /// Of up to 8 bytes.
    std::optional<std::uint64_t> number(Address address, std::size_t size = 8) const;
    /// 0 where nothing is mapped.
    std::uint64_t word(Address address) const { return number(address).value_or(0); }
};

/// Reads each page once, so it is for memory that does not change.
class CachedMemory final : public Memory {
public:
    explicit CachedMemory(const Memory& source) : source_(source) {}
    std::size_t read(Address address, std::span<std::byte> out) const override;

private:
    const Memory& source_;
    mutable std::unordered_map<Address, Bytes> pages_;
};

/// A copy of one stretch, such as the top of a stack.
class CopiedMemory final : public Memory {
public:
    CopiedMemory() = default;
    CopiedMemory(const Memory& source, Address begin, std::size_t most);
    std::size_t read(Address address, std::span<std::byte> out) const override;

private:
    Address begin_ = 0;
    Bytes bytes_;
};

/// A thread's general registers, by their DWARF numbers.
struct Registers {
    static constexpr std::size_t sp = 7;
    static constexpr std::size_t pc = 16;
    std::array<std::uint64_t, 17> general{};
    Address thread_pointer = 0;
};

/// Little-endian, of up to 8 bytes.
std::uint64_t number_in(ByteView bytes);
Bytes bytes_of_number(std::uint64_t number, std::size_t size);

}  // namespace forkpoint::blame
