#include "formats/codec/states.hpp"

#include <algorithm>

namespace forkpoint::formats::codec {
namespace {

constexpr std::size_t bookmark_interval = 16;
constexpr std::size_t most_bookmarked_bytes = std::size_t{36} << 20;

}  // namespace

void StatesDecoder::read(std::size_t index, detail::FrameRecord& frame) {
    const StoredHead& head = heads_[index];
    if (!head.state && !head.unmapped) return;
    if (position_.next_head > index + 1) {
        went_back_ = true;
        const auto bookmark = std::find_if(bookmarks_.rbegin(), bookmarks_.rend(),
                                           [&](const Position& mark) { return mark.next_head <= index + 1; });
        if (bookmark == bookmarks_.rend()) {
            position_ = {};
        } else {
            position_ = *bookmark;
        }
    }
    while (position_.next_head <= index) step();
    const ByteView state = position_.state.last();
    const ByteView unmapped = position_.unmapped.last();
    if (head.state) frame.state.emplace(state.begin(), state.end());
    if (head.unmapped) frame.unmapped.assign(unmapped.begin(), unmapped.end());
}

void StatesDecoder::step() {
    const StoredHead& head = heads_[position_.next_head++];
    Reader in(ByteView(content_).subspan(position_.offset));
    if (position_.chained_bytes > max_chained_bytes) malformed("a block's states expand beyond the format's limit");
    for (const auto& [present, history] :
         {std::pair(head.state, &position_.state), std::pair(head.unmapped, &position_.unmapped)}) {
        if (!present) continue;
        history->decode(in);
        position_.chained_bytes += history->last().size();
    }
    position_.offset = content_.size() - in.remaining();

    const std::size_t size = position_.state.bytes() + position_.unmapped.bytes();
    const std::size_t due = bookmarks_.empty() ? 0 : bookmarks_.back().next_head + bookmark_interval;
    if (went_back_ && position_.next_head >= due && bookmarked_bytes_ + size <= most_bookmarked_bytes) {
        bookmarks_.push_back(position_);
        bookmarked_bytes_ += size;
    }
}

}  // namespace forkpoint::formats::codec
