#include "inspector/symbols/memory.hpp"

#include <algorithm>
#include <cstring>

namespace forkpoint::blame {
namespace {

constexpr std::size_t cached_page_bytes = 4096;

}  // namespace

Bytes Memory::bytes(Address address, std::size_t size) const {
    Bytes result(size);
    if (read(address, result) != size) result.clear();
    return result;
}

std::optional<std::uint64_t> Memory::number(Address address, std::size_t size) const {
    std::uint64_t result = 0;
    if (read(address, std::as_writable_bytes(std::span(&result, 1)).first(size)) != size) return {};
    return result;
}

std::size_t CachedMemory::read(Address address, std::span<std::byte> out) const {
    std::size_t done = 0;
    while (done < out.size()) {
        const std::size_t within = (address + done) % cached_page_bytes;
        const auto [page, is_new] = pages_.try_emplace(address + done - within);
        if (is_new) page->second = source_.bytes(page->first, cached_page_bytes);
        if (page->second.empty()) break;
        const std::size_t size = std::min(cached_page_bytes - within, out.size() - done);
        std::memcpy(out.data() + done, page->second.data() + within, size);
        done += size;
    }
    return done;
}

CopiedMemory::CopiedMemory(const Memory& source, Address begin, std::size_t most) : begin_(begin), bytes_(most) {
    bytes_.resize(source.read(begin, bytes_));
}

std::size_t CopiedMemory::read(Address address, std::span<std::byte> out) const {
    if (address - begin_ >= bytes_.size()) return 0;
    const std::size_t size = std::min<std::size_t>(out.size(), bytes_.size() - (address - begin_));
    std::copy_n(bytes_.data() + (address - begin_), size, out.data());
    return size;
}

std::uint64_t number_in(ByteView bytes) {
    std::uint64_t number = 0;
    std::copy_n(bytes.data(), std::min(bytes.size(), sizeof number), reinterpret_cast<std::byte*>(&number));
    return number;
}

Bytes bytes_of_number(std::uint64_t number, std::size_t size) {
    const ByteView all = std::as_bytes(std::span(&number, 1)).first(size);
    return {all.begin(), all.end()};
}

}  // namespace forkpoint::blame
