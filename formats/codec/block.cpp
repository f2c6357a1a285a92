#include "formats/codec/block.hpp"

#include <zstd.h>

#include <forkpoint/detail/per_thread.hpp>
#include <memory>

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::codec {
namespace {

constexpr int zstd_level = 3;
/// zstd needs four bytes for a run of 128 KiB, and has nothing denser.
constexpr std::size_t best_zstd_ratio = 32768;

}  // namespace

void Packed::extend(ByteView content) {
    const ByteView fresh = content.subspan(size);
    if (fresh.empty()) return;
    // Making a context costs more than compressing a small block.
    struct Compressor {
        std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context{ZSTD_createCCtx(), ZSTD_freeCCtx};
    };
    const auto& context = detail::per_thread<Compressor, Compressor>().context;
    if (!context) throw std::bad_alloc();
    const std::size_t room = ZSTD_compressBound(fresh.size());
    const auto buffer = std::make_unique_for_overwrite<std::byte[]>(room);
    const std::size_t used =
        ZSTD_compressCCtx(context.get(), buffer.get(), room, fresh.data(), fresh.size(), zstd_level);
    if (ZSTD_isError(used)) throw std::bad_alloc();
    put_raw(data, {buffer.get(), used});
    size = content.size();
}

Packed compress(ByteView content) {
    Packed block;
    block.extend(content);
    return block;
}

Bytes expand(const Packed& block) {
    if (block.size > max_block_bytes || block.size / best_zstd_ratio > block.data.size()) {
        malformed("a block claims an impossible size");
    }
    Bytes content(block.size);
    const std::size_t size = ZSTD_decompress(content.data(), content.size(), block.data.data(), block.data.size());
    if (size != block.size) malformed("a block does not expand to its stated size");
    return content;
}

}  // namespace forkpoint::formats::codec
