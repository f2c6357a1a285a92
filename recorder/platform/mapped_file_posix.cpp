#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__linux__)
#include <linux/fs.h>
#endif

#include "formats/recording/size_limit.hpp"
#include "recorder/platform/mapped_file.hpp"

namespace forkpoint::detail {

Mapping::~Mapping() {
    munmap(bytes_.data(), bytes_.size());
}

void Mapping::prepare(std::size_t offset, std::size_t size) const {
    constexpr int populate_write = 23;  // MADV_POPULATE_WRITE. Before Linux 5.14 it fails, which costs only time.
    const std::size_t start = offset / MappedFile::granule * MappedFile::granule;
    madvise(bytes_.data() + start, offset + size - start, populate_write);
}

MappedFile::MappedFile(const std::filesystem::path& path) : handle_(open(path.c_str(), O_RDWR | O_CLOEXEC)) {
#if defined(__linux__)
    // Btrfs would otherwise look for new room on every write.
    int flags = 0;
    if (ioctl(handle_, FS_IOC_GETFLAGS, &flags) != 0) return;
    flags |= FS_NOCOW_FL;
    ioctl(handle_, FS_IOC_SETFLAGS, &flags);
#endif
}

MappedFile::~MappedFile() {
    close(handle_);
}

bool MappedFile::reserve([[maybe_unused]] std::uint64_t offset, [[maybe_unused]] std::uint64_t size) const {
#if defined(__linux__)
    const formats::recording::SizeLimitGuard guard;
    return posix_fallocate(handle_, static_cast<off_t>(offset), static_cast<off_t>(size)) == 0;
#else
    return false;  // The queue then lies in ordinary memory.
#endif
}

bool MappedFile::write(std::uint64_t offset, ByteView bytes) const {
    const formats::recording::SizeLimitGuard guard;
    return pwrite(handle_, bytes.data(), bytes.size(), static_cast<off_t>(offset)) == std::ssize(bytes);
}

bool MappedFile::read(std::uint64_t offset, std::span<std::byte> out) const {
    return pread(handle_, out.data(), out.size(), static_cast<off_t>(offset)) == std::ssize(out);
}

std::unique_ptr<Mapping> MappedFile::map(std::uint64_t offset, std::size_t size) const {
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, handle_, static_cast<off_t>(offset));
    if (start == MAP_FAILED) return nullptr;
    auto mapping = std::make_unique<Mapping>(static_cast<std::byte*>(start), size);
    mapping->prepare(0, size);
    return mapping;
}

}  // namespace forkpoint::detail
