#pragma once

#include <filesystem>
#include <forkpoint/types.hpp>
#include <memory>

#include "formats/base/platform.hpp"

namespace forkpoint::detail {

/// Memory whose content the system puts into a file, even if the process is killed.
class Mapping {
public:
    Mapping(std::byte* start, std::size_t size) : bytes_(start, size) {}
    ~Mapping();
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;

    std::byte* data() const { return bytes_.data(); }
    /// Lets other threads write there without a page fault. The system takes that back whenever it has saved a page.
    void prepare(std::size_t offset, std::size_t size) const;

private:
    std::span<std::byte> bytes_;
};

/// A file that exists, read and written in place. Any thread may use it. Each call says whether it worked.
class MappedFile {
public:
    /// What the offset of a mapping must be a multiple of, on every system.
    static constexpr std::size_t granule = std::size_t{64} << 10;

    explicit MappedFile(const std::filesystem::path& path);
    ~MappedFile();
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;

    /// Takes the room on the disk, so that a full one cannot fail a write to a mapping.
    bool reserve(std::uint64_t offset, std::uint64_t size) const;
    bool write(std::uint64_t offset, ByteView bytes) const;
    bool read(std::uint64_t offset, std::span<std::byte> out) const;
    /// Of room that was reserved. Null if that fails.
    std::unique_ptr<Mapping> map(std::uint64_t offset, std::size_t size) const;

private:
    formats::FileHandle handle_;
};

}  // namespace forkpoint::detail
