#include "formats/codec/heads.hpp"

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::codec {
namespace {

enum HeadFlag : std::uint32_t {
    head_final = 1,
    head_hash = 2,
    head_checksum = 4,
    head_label = 8,
    head_state = 16,
    head_unmapped = 32,
    head_schedule = 64,
    head_records = 128,
    head_detailed = 256,
    head_join = 512,
    head_resync = 1024,
};

std::uint32_t flags_of(const StoredHead& stored) {
    const detail::FrameHead& head = stored.head;
    const auto flag = [](bool set, std::uint32_t bit) { return set ? bit : 0; };
    return flag(head.final, head_final) | flag(head.hash.has_value(), head_hash) |
           flag(head.checksum.has_value(), head_checksum) | flag(head.label.has_value(), head_label) |
           flag(stored.state, head_state) | flag(stored.unmapped, head_unmapped) |
           flag(stored.schedule, head_schedule) | flag(stored.records, head_records) |
           flag(stored.detailed, head_detailed) | flag(head.adoption == detail::Adoption::join, head_join) |
           flag(head.adoption == detail::Adoption::resync, head_resync);
}

/// The optional members that are present are left 0.
StoredHead head_with(Frame frame, std::uint64_t flags) {
    const auto has = [&](HeadFlag bit) { return (flags & bit) != 0; };
    StoredHead stored{.head = {.frame = frame, .final = has(head_final)},
                      .state = has(head_state),
                      .unmapped = has(head_unmapped),
                      .schedule = has(head_schedule),
                      .records = has(head_records),
                      .detailed = has(head_detailed)};
    if (has(head_join)) stored.head.adoption = detail::Adoption::join;
    if (has(head_resync)) stored.head.adoption = detail::Adoption::resync;
    if (has(head_hash)) stored.head.hash = 0;
    if (has(head_checksum)) stored.head.checksum = 0;
    if (has(head_label)) stored.head.label = 0;
    return stored;
}

}  // namespace

// Hashes do not compress, so they stand apart from the flags, which compress to almost nothing.
Bytes encode_heads(const std::vector<StoredHead>& heads) {
    Bytes out;
    put_number(out, heads.size());
    Frame next = heads.front().head.frame;
    for (const StoredHead& stored : heads) {
        const detail::FrameHead& head = stored.head;
        put_number(out, head.frame - next);
        put_number(out, flags_of(stored));
        if (head.label) put_difference(out, static_cast<std::uint64_t>(*head.label) - head.frame);
        next = head.frame + 1;
    }
    for (const auto column : {&detail::FrameHead::hash, &detail::FrameHead::checksum}) {
        for (const StoredHead& stored : heads) {
            if (const auto& word = stored.head.*column) put_word(out, *word);
        }
    }
    return out;
}

std::vector<StoredHead> decode_heads(ByteView content, Frame first) {
    Reader in(content);
    std::vector<StoredHead> heads(in.number(window_frames));
    Frame next = first;
    for (StoredHead& stored : heads) {
        const Frame frame = next + static_cast<Frame>(in.number(window_frames));
        if (window_start(frame) != window_start(first)) malformed("a frame lies outside its block");
        stored = head_with(frame, in.number(2 * head_resync - 1));
        if (stored.head.label) stored.head.label = static_cast<std::int64_t>(in.difference() + frame);
        next = frame + 1;
    }
    for (const auto column : {&detail::FrameHead::hash, &detail::FrameHead::checksum}) {
        for (StoredHead& stored : heads) {
            if (auto& word = stored.head.*column) word = in.word();
        }
    }
    return heads;
}

}  // namespace forkpoint::formats::codec
