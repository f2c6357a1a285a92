#include "formats/base/windows_image.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <functional>

#include "core/state/extent.hpp"

namespace forkpoint::formats {
namespace {

// Offsets from https://learn.microsoft.com/windows/win32/debug/pe-format.
constexpr std::uint64_t header_pointer = 0x3C;
constexpr std::uint64_t optional_header = 24;
constexpr std::uint64_t section_entry_bytes = 40;
constexpr std::uint64_t debug_entry_bytes = 28;
constexpr std::uint64_t debug_directory_index = 6;
constexpr std::uint32_t code_view = 2;
constexpr std::uint32_t most_table_entries = 96;

/// Gives the four bytes at an offset as a number, or 0 beyond the end.
using WordAt = std::function<std::uint32_t(std::uint64_t)>;

class Image {
public:
    Image(WordAt word, bool is_loaded)
        : word_(std::move(word)), is_loaded_(is_loaded), header_(word_(header_pointer)) {}

    std::string id() const {
        if (half(0) != 0x5A4D || word_(header_) != 0x4550) return {};  // "MZ" and "PE".
        if (std::string signature = debug_signature(); !signature.empty()) return signature;
        const std::uint32_t time = word_(header_ + 8);
        const std::uint32_t size = word_(header_ + optional_header + 56);
        const std::uint32_t checksum = word_(header_ + optional_header + 64);
        return time == 0 && checksum == 0 ? "" : fmt::format("{:08x}{:08x}{:08x}", time, size, checksum);
    }

private:
    std::uint32_t half(std::uint64_t offset) const { return word_(offset) & 0xFFFF; }

    /// Of what lies at that address once the image is loaded. 0 if nothing does.
    std::uint64_t offset_of(std::uint32_t address) const {
        if (is_loaded_) return address;
        const std::uint64_t sections = header_ + optional_header + half(header_ + 20);
        for (std::uint32_t index = 0; index < std::min(half(header_ + 6), most_table_entries); ++index) {
            const std::uint64_t section = sections + index * section_entry_bytes;
            const std::uint32_t within = address - word_(section + 12);
            if (within < word_(section + 16)) return std::uint64_t{word_(section + 20)} + within;
        }
        return 0;
    }

    std::string debug_signature() const {
        const bool is_64_bit = half(header_ + optional_header) == 0x20B;
        const std::uint64_t directories = header_ + optional_header + (is_64_bit ? 112 : 96);
        if (word_(directories - 4) <= debug_directory_index) return {};
        const std::uint64_t directory = directories + 8 * debug_directory_index;
        const std::uint64_t first = offset_of(word_(directory));
        const std::uint64_t count =
            std::min<std::uint64_t>(word_(directory + 4) / debug_entry_bytes, most_table_entries);
        for (std::uint64_t entry = first; entry < first + count * debug_entry_bytes; entry += debug_entry_bytes) {
            const std::uint64_t record = offset_of(word_(entry + 20));
            if (word_(entry + 12) != code_view || word_(record) != 0x53445352) continue;  // "RSDS".
            // As a symbol server spells it: a GUID, and then the age.
            std::string id = fmt::format("{:08x}{:04x}{:04x}", word_(record + 4), half(record + 8), half(record + 10));
            for (std::uint64_t byte = 12; byte < 20; ++byte) id += fmt::format("{:02x}", word_(record + byte) & 0xFF);
            return id + fmt::format("{:x}", word_(record + 20));
        }
        return {};
    }

    WordAt word_;
    bool is_loaded_;
    std::uint64_t header_;
};

}  // namespace

std::string loaded_image_id(ByteView image) {
    const auto word = [&](std::uint64_t offset) {
        return offset + 4 <= image.size() ? detail::leading_count(image.subspan(static_cast<std::size_t>(offset))) : 0;
    };
    return Image(word, true).id();
}

std::string image_file_id(const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    const auto word = [&](std::uint64_t offset) {
        char bytes[4]{};
        in.clear();
        in.seekg(static_cast<std::streamoff>(offset)).read(&bytes[0], sizeof bytes);
        return in ? detail::leading_count(std::as_bytes(std::span(bytes))) : 0;
    };
    return Image(word, false).id();
}

}  // namespace forkpoint::formats
