#include "formats/recording/page_scan.hpp"

#include <forkpoint/detail/hash.hpp>
#include <fstream>

#include "formats/codec/bytes.hpp"
#include "formats/recording/source.hpp"

// The layout of pages and records is that of https://sqlite.org/fileformat2.html.

namespace forkpoint::formats::recording {
namespace {

constexpr std::byte table_leaf{13};
constexpr std::size_t leaf_header_bytes = 8;
constexpr std::size_t widest_row = 256;
/// Rows that share their overflow pages could otherwise have the file read once for each of them.
constexpr std::uint64_t most_reads_of_a_page = 8;

std::uint64_t sqlite_varint(codec::Reader& in) {
    std::uint64_t value = 0;
    for (int i = 0; i < 8; ++i) {
        const auto byte = static_cast<std::uint64_t>(in.raw(1)[0]);
        value = value << 7 | (byte & 0x7F);
        if (byte < 0x80) return value;
    }
    return value << 8 | static_cast<std::uint64_t>(in.raw(1)[0]);
}

Cell sqlite_value(std::uint64_t type, codec::Reader& body) {
    if (type >= 12) {
        const ByteView bytes = body.raw((type - 12) / 2);
        return type % 2 ? Cell(std::string(detail::text_of(bytes))) : Cell(Bytes(bytes.begin(), bytes.end()));
    }
    if (type == 8 || type == 9) return cell(type - 8);
    constexpr std::array<std::size_t, 12> sizes{0, 1, 2, 3, 4, 6, 8, 8};
    const ByteView bytes = body.raw(sizes.at(type));
    if (type == 0 || type > 6) return {};
    std::uint64_t value = bytes[0] >= std::byte{0x80} ? ~std::uint64_t{0} : 0;
    for (const std::byte byte : bytes) value = value << 8 | static_cast<std::uint64_t>(byte);
    return cell(value);
}

Row sqlite_record(ByteView payload) {
    codec::Reader body(payload);
    const std::uint64_t header_size = sqlite_varint(body);
    codec::Reader header(body.raw(header_size - (payload.size() - body.remaining())));
    Row row;
    while (header.remaining() != 0 && row.size() < widest_row) row.push_back(sqlite_value(sqlite_varint(header), body));
    return row;
}

class PageScanner {
public:
    PageScanner(const std::filesystem::path& path, std::size_t page_size, std::size_t reserved_bytes)
        : in_(path, std::ios::binary | std::ios::ate), page_size_(page_size), usable_(page_size - reserved_bytes) {
        if (in_) pages_ = (static_cast<std::uint64_t>(in_.tellg()) + page_size - 1) / page_size;
        reads_left_ = pages_ * most_reads_of_a_page;
    }

    void scan(const std::function<void(Row&)>& visit, const Progress& progress) {
        for (std::uint64_t number = 2; number <= pages_; ++number) {
            if (number % 1024 == 0) {
                report_progress(progress, "Searching", static_cast<double>(number) / static_cast<double>(pages_));
            }
            const Bytes leaf = page(number);
            if (leaf[0] != table_leaf) continue;
            const std::size_t cells = std::min<std::size_t>(big_endian(leaf, 3, 2), (usable_ - leaf_header_bytes) / 2);
            for (std::size_t i = 0; i < cells; ++i) {
                Row found;
                damage_in([&] { found = row(leaf, big_endian(leaf, leaf_header_bytes + 2 * i, 2)); });
                if (!found.empty()) visit(found);
            }
        }
    }

private:
    /// Without its reserved bytes. What lies beyond the end of the file reads as zeros.
    Bytes page(std::uint64_t number) {
        Bytes bytes(usable_);
        in_.clear();
        in_.seekg(static_cast<std::streamoff>((number - 1) * page_size_));
        in_.read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
        return bytes;
    }

    /// How much of a payload stays on its leaf.
    std::uint64_t local_bytes(std::uint64_t size) const {
        const std::uint64_t most = usable_ - 35;
        if (size <= most) return size;
        const std::uint64_t least = (usable_ - 12) * 32 / 255 - 23;
        const std::uint64_t remainder = least + (size - least) % (usable_ - 4);
        return remainder <= most ? remainder : least;
    }

    Row row(ByteView leaf, std::size_t offset) {
        codec::Reader in(leaf);
        in.raw(offset);
        const std::uint64_t size = sqlite_varint(in);
        const std::uint64_t rowid = sqlite_varint(in);
        if (size > std::min<std::uint64_t>(pages_ * page_size_, 2 * codec::max_block_bytes)) return {};
        Bytes payload;
        codec::put_raw(payload, in.raw(local_bytes(size)));
        for (std::uint64_t next = payload.size() < size ? big_endian(in.raw(4), 0, 4) : 0; payload.size() < size;) {
            if (next < 2 || next > pages_ || reads_left_ == 0) return {};
            --reads_left_;
            const Bytes overflow = page(next);
            next = big_endian(overflow, 0, 4);
            codec::put_raw(payload, ByteView(overflow).subspan(4, std::min(usable_ - 4, size - payload.size())));
        }
        Row cells = sqlite_record(payload);
        if (!cells.empty() && cells[0] == Cell()) cells[0] = cell(rowid);
        return cells;
    }

    std::ifstream in_;
    std::uint64_t page_size_;
    std::uint64_t usable_;
    std::uint64_t pages_ = 0;
    std::uint64_t reads_left_ = 0;
};

}  // namespace

void scan_pages(const std::filesystem::path& path, std::size_t page_size, const std::function<void(Row&)>& visit,
                const Progress& progress, std::size_t reserved_bytes) {
    PageScanner(path, page_size, reserved_bytes).scan(visit, progress);
}

}  // namespace forkpoint::formats::recording
