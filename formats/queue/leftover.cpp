#include "formats/queue/leftover.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <fstream>

#include "formats/codec/bytes.hpp"
#include "formats/queue/envelope.hpp"
#include "formats/queue/recipe.hpp"
#include "formats/queue/segment.hpp"

namespace forkpoint::detail {
namespace {

using formats::codec::checked_frame;
using formats::codec::malformed;

/// More than any window. Each message takes time for every open frame.
constexpr std::size_t most_open_frames = 2048;

class Leftover {
public:
    Leftover(const std::filesystem::path& file, const TrackInfo& track) : in_(file, std::ios::binary | std::ios::ate) {
        const auto size = static_cast<std::uint64_t>(std::max<std::streamoff>(in_.tellg(), 0));
        for (std::uint64_t at = 0; size - at >= sizeof(Segment);) {
            Placed placed{.offset = at + sizeof(Segment)};
            read(at, std::as_writable_bytes(std::span(&placed.header, 1)));
            if (at == 0) head_ = placed.header;
            if (head_.kind != SegmentKind::head || placed.header.capacity > size - placed.offset) break;
            take_segment(placed, track);
            at = placed.offset + placed.header.capacity;
        }
        if (head_.kind != SegmentKind::head) malformed("it is no queue file");
        if (head_.used != sizeof(RawRecord)) malformed("the game's pointers are of another size than this program's");
        if (!recipe_) malformed("it is cut short, or of another recording");
        if (!has_ring_) malformed("the game had no room for its queue there, or could not map it");
        std::ranges::sort(stretches_, {}, [](const Placed& each) { return each.header.first; });
        position_ = head_.first;
    }

    const Recipe& recipe() const { return recipe_.value(); }
    Frame first_frame() const { return static_cast<Frame>(head_.key); }

    /// Throws at the first message that is missing or unsound.
    void feed(Assembler& assembler) {
        for (const Placed& stretch : stretches_) {
            if (stretch.header.end <= position_) continue;
            if (stretch.header.first > position_) malformed("part of it is missing");
            feed(stretch, assembler);
            position_ = stretch.header.end;
        }
    }

private:
    struct Placed {
        Segment header;
        /// Of its room.
        std::uint64_t offset = 0;
    };

    void read(std::uint64_t offset, std::span<std::byte> out) {
        in_.seekg(static_cast<std::streamoff>(offset));
        if (!in_.read(reinterpret_cast<char*>(out.data()), std::ssize(out))) malformed("it cannot be read");
    }

    void take_segment(const Placed& placed, const TrackInfo& track) {
        const Segment& header = placed.header;
        if (header.kind == SegmentKind::ring || header.kind == SegmentKind::spill) {
            has_ring_ = has_ring_ || header.kind == SegmentKind::ring;
            if (header.first < header.end) stretches_.push_back(placed);
            return;
        }
        if (header.kind < SegmentKind::recipe || header.kind > SegmentKind::schema || header.used > header.capacity)
            return;
        std::string text(header.used, '\0');
        read(placed.offset, std::as_writable_bytes(std::span(text)));
        if (hash_bytes(bytes_of(text)) != header.hash) return;
        if (header.kind == SegmentKind::site) {
            files_.emplace(header.key, std::move(text));
        } else if (header.kind == SegmentKind::schema) {
            if (const Result<SchemaPtr> schema = Schema::parse(text)) schemas_.emplace(header.key, *schema);
        } else if (header.key == track.id && !recipe_) {
            recipe_ = read_recipe(text, track.state_schema);
        }
    }

    void feed(const Placed& stretch, Assembler& assembler) {
        const Segment& header = stretch.header;
        const bool is_ring = header.kind == SegmentKind::ring;
        std::uint64_t left = is_ring ? header.end - position_ : header.used;
        if (left > header.capacity) malformed("a part of it is larger than its room");
        std::uint64_t at = is_ring ? (position_ - header.key) % header.capacity : 0;
        const auto take = [&](std::span<std::byte> out) {
            if (out.size() > left) malformed("a message is cut short");
            left -= out.size();
            const std::size_t before_end = std::min<std::uint64_t>(out.size(), header.capacity - at);
            read(stretch.offset + at, out.first(before_end));
            if (before_end < out.size()) read(stretch.offset, out.subspan(before_end));
            at = (at + out.size()) % header.capacity;
        };
        while (left != 0) {
            Envelope envelope;
            take(std::as_writable_bytes(std::span(&envelope, 1)));
            if (envelope.size() - sizeof envelope > left) malformed("a message is cut short");
            const std::optional<std::uint64_t> sum = open_envelope(envelope, take, message_);
            // The last few were never summed. What stood in their place before has an older position.
            const bool has_sum = !is_ring || position_ < header.summed;
            if (!sum || (has_sum && sum != envelope.sum) || (is_ring && envelope.position != position_))
                malformed("a message is damaged");
            if (envelope.position < position_) continue;
            position_ = envelope.position + envelope.size();
            make_safe(message_);
            assembler.take(message_);
            if (assembler.open_count() > most_open_frames) malformed("too many of its frames are open");
        }
    }

    /// Puts this process's pointers in place of the game's, and checks all that an Assembler takes on trust.
    void make_safe(Message& message) const {
        const auto check = [&](Slice slice) {
            if (std::uint64_t{slice.offset} + slice.size > message.arena.size()) malformed("a message is malformed");
        };
        const auto translate = [&](RawSite& site) {
            const auto file = files_.find(reinterpret_cast<std::uintptr_t>(site.file));
            site.file = file == files_.end() ? nullptr : file->second.c_str();
        };
        for (const RawInput& input : message.inputs) check(input.data);
        for (RawRecord& record : message.records) {
            if (record.kind > RecordKind::hint) malformed("a message is malformed");
            check(record.name);
            check(record.data);
            translate(record.site);
            const auto schema = schemas_.find(reinterpret_cast<std::uintptr_t>(record.schema));
            record.schema = schema == schemas_.end() ? nullptr : &schema->second;
        }
        if (!std::holds_alternative<message::Remark>(message.body)) checked_frame(message.frame);
        std::visit(
            [&](auto& body) {
                if constexpr (requires { body.site; }) {
                    translate(body.site);
                    checked_frame(body.from);
                    if (body.cause > LoadCause::sync_test) body.cause = LoadCause::unknown;
                } else if constexpr (requires { body.context; }) {
                    check(body.context);
                    check(body.outside_write);
                } else if constexpr (requires { body.head; }) {
                    if (recipe().form || body.head.adoption > Adoption::resync) malformed("a message is malformed");
                } else if constexpr (requires { body.kind_size; }) {
                    if (body.kind_size > message.arena.size()) malformed("a message is malformed");
                    message.frame = formats::codec::nearest_frame(message.frame);
                } else if constexpr (requires { body.last; }) {
                    if (checked_frame(body.last) < message.frame) malformed("a message is malformed");
                } else if constexpr (requires { body.final; }) {
                    checked_frame(body.final);
                }
            },
            message.body);
    }

    std::ifstream in_;
    Segment head_;
    bool has_ring_ = false;
    std::optional<Recipe> recipe_;
    std::vector<Placed> stretches_;
    std::map<std::uint64_t, std::string> files_;
    std::map<std::uint64_t, SchemaPtr> schemas_;
    std::uint64_t position_ = 0;
    Message message_;
};

/// Passes on what is new.
class FromFrame final : public FrameSink {
public:
    FromFrame(FrameSink& sink, Frame first) : sink_(sink), first_(first) {}

    void append(FrameRecord&& frame) override {
        if (frame.head.frame >= first_) sink_.append(std::move(frame));
    }
    void add_gap(const formats::Gap& gap) override {
        if (!gap.states_only || gap.frames.last >= first_) sink_.add_gap(gap);
    }
    void add_note(const Note& note) override { sink_.add_note(note); }
    void add_conflict(const Conflict& conflict) override {
        if (conflict.frame >= first_) sink_.add_conflict(conflict);
    }

private:
    FrameSink& sink_;
    Frame first_;
};

}  // namespace

std::optional<std::string> read_leftover(const std::filesystem::path& file, const TrackInfo& track, Frame first,
                                         FrameSink& sink) {
    Leftover leftover(file, track);
    if (leftover.first_frame() > first) malformed("it does not go on from where the recording ends");
    FromFrame filter(sink, first);
    const std::unique_ptr<Assembler> assembler = make_assembler(filter, leftover.recipe(), {});
    assembler->close_before(leftover.first_frame());
    std::optional<std::string> flaw;
    try {
        leftover.feed(*assembler);
    } catch (const formats::Error& error) {
        flaw = error.what();
    }
    // Its guesses need not follow from frames that became final later.
    if (assembler->closed_before() < first) malformed("it is older than the recording");
    assembler->settle_after_crash();
    assembler->finish();
    return flaw;
}

}  // namespace forkpoint::detail
