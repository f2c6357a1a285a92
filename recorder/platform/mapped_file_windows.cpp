#include <windows.h>

#include "recorder/platform/mapped_file.hpp"

namespace forkpoint::detail {
namespace {

constexpr std::size_t page_bytes = 4096;

OVERLAPPED place_at(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

}  // namespace

Mapping::~Mapping() {
    UnmapViewOfFile(bytes_.data());
}

void Mapping::prepare(std::size_t offset, std::size_t size) const {
    // Windows has no call for it, so each page gets a write that changes nothing.
    for (std::size_t at = offset / page_bytes * page_bytes; at < offset + size; at += page_bytes)
        InterlockedCompareExchange(reinterpret_cast<volatile LONG*>(&bytes_[at]), 0, 0);
}

MappedFile::MappedFile(const std::filesystem::path& path)
    : handle_(CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE,
                          FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING, 0, nullptr)) {
}

MappedFile::~MappedFile() {
    if (handle_ != INVALID_HANDLE_VALUE) CloseHandle(handle_);
}

// The file is not sparse, so its last byte takes the room for all before it.
bool MappedFile::reserve(std::uint64_t offset, std::uint64_t size) const {
    const std::byte zero{};
    return size == 0 || write(offset + size - 1, {&zero, 1});
}

bool MappedFile::write(std::uint64_t offset, ByteView bytes) const {
    OVERLAPPED place = place_at(offset);
    DWORD done = 0;
    return WriteFile(handle_, bytes.data(), static_cast<DWORD>(bytes.size()), &done, &place) != 0 &&
           done == bytes.size();
}

bool MappedFile::read(std::uint64_t offset, std::span<std::byte> out) const {
    OVERLAPPED place = place_at(offset);
    DWORD done = 0;
    return ReadFile(handle_, out.data(), static_cast<DWORD>(out.size()), &done, &place) != 0 && done == out.size();
}

std::unique_ptr<Mapping> MappedFile::map(std::uint64_t offset, std::size_t size) const {
    // For an invalid handle, Windows would map its paging file.
    if (handle_ == INVALID_HANDLE_VALUE) return nullptr;
    HANDLE section = CreateFileMappingW(handle_, nullptr, PAGE_READWRITE, 0, 0, nullptr);
    if (!section) return nullptr;
    const OVERLAPPED place = place_at(offset);
    void* start = MapViewOfFile(section, FILE_MAP_WRITE, place.OffsetHigh, place.Offset, size);
    CloseHandle(section);
    if (!start) return nullptr;
    auto mapping = std::make_unique<Mapping>(static_cast<std::byte*>(start), size);
    mapping->prepare(0, size);
    return mapping;
}

}  // namespace forkpoint::detail
