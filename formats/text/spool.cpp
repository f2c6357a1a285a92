#include "formats/text/spool.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "formats/base/path_text.hpp"
#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::text {
namespace {

constexpr std::size_t spool_block_bytes = std::size_t{1} << 18;
using StoredSize = std::uint32_t;

}  // namespace

Spool::Spool(std::filesystem::path folder) : folder_(std::move(folder)), states_(folder_ / "states", std::ios::binary) {
    start_over();
    reader_.open(folder_ / "states", std::ios::binary);
}

// Each pass is its places and its lines, with a size before each. The second half is thus its state.
void Spool::add(Pass pass, std::string_view lines, const Places& places) {
    const std::size_t start = waiting_.size();
    waiting_.resize(start + sizeof(StoredSize));
    places.write(waiting_);
    const std::size_t state = waiting_.size();
    codec::store(&waiting_[start], static_cast<StoredSize>(state - start - sizeof(StoredSize)));
    waiting_.resize(state + sizeof(StoredSize));
    codec::store(&waiting_[state], static_cast<StoredSize>(lines.size()));
    pass.offset = size_ + start;
    pass.first_line = places.numbers.empty() ? 0 : places.numbers.front();
    pass.lines = static_cast<std::uint32_t>(places.numbers.size());
    if (lines.size() < spool_block_bytes) {
        codec::put_raw(waiting_, detail::bytes_of(lines));
        pass.hash = detail::hash_bytes(ByteView(waiting_).subspan(state));
        if (waiting_.size() >= spool_block_bytes) flush();
    } else {
        detail::PieceHash hash;
        hash.add(ByteView(waiting_).subspan(state));
        hash.add(detail::bytes_of(lines));
        pass.hash = hash.value();
        flush();
        states_.write(lines.data(), std::ssize(lines));
        size_ += lines.size();
    }
    passes_.write(reinterpret_cast<const char*>(&pass), sizeof pass);
    ++count_;
}

void Spool::flush() {
    if (!states_.write(detail::text_of(waiting_).data(), std::ssize(waiting_)).flush()) fail();
    size_ += waiting_.size();
    waiting_.clear();
}

void Spool::for_each(const std::function<bool(const Pass&)>& visit) {
    flush();
    if (!passes_.flush()) fail();
    std::ifstream in(folder_ / "passes", std::ios::binary);
    std::vector<Pass> block;
    for (auto left = static_cast<std::size_t>(count_); left > 0; left -= block.size()) {
        block.resize(std::min(left, spool_block_bytes / sizeof(Pass)));
        if (!in.read(reinterpret_cast<char*>(block.data()), std::ssize(std::as_bytes(std::span(block))))) fail();
        if (!std::ranges::all_of(block, std::cref(visit))) return;
    }
}

void Spool::start_over() {
    passes_ = std::ofstream(folder_ / "passes", std::ios::binary);
    count_ = 0;
}

void Spool::read(std::uint64_t offset, detail::FrameRecord& frame) {
    const std::lock_guard lock(mutex_);
    const auto read_sized = [&](Bytes& bytes, std::size_t lead) {
        StoredSize size = 0;
        if (!reader_.read(reinterpret_cast<char*>(&size), sizeof size) || size > detail::max_state_bytes) fail();
        bytes.resize(lead + size);
        if (lead > 0) codec::store(bytes.data(), size);
        if (!reader_.read(reinterpret_cast<char*>(bytes.data()) + lead, size)) fail();
    };
    reader_.clear();
    reader_.seekg(static_cast<std::streamoff>(offset));
    read_sized(frame.unmapped, 0);
    read_sized(frame.state.emplace(), sizeof(StoredSize));
}

void Spool::fail() const {
    throw Error(Code::io, path_text(folder_.parent_path()) +
                              ": cannot keep the log's lines in this folder; check the free space, or set TMPDIR");
}

}  // namespace forkpoint::formats::text
