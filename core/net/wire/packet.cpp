#include "core/net/wire/packet.hpp"

#include <forkpoint/detail/streams.hpp>

namespace forkpoint::net {
namespace {

constexpr std::uint8_t plain_packet = 0x10;
constexpr std::uint8_t packet_with_vitals = 0x11;

void put_varint(Bytes& out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) out.push_back(static_cast<std::byte>(value | 0x80));
    out.push_back(static_cast<std::byte>(value));
}

void put_signed(Bytes& out, std::int64_t value) {
    put_varint(out, value < 0 ? ~(static_cast<std::uint64_t>(value) << 1) : static_cast<std::uint64_t>(value) << 1);
}

/// At most seven bytes, and so below 2^49.
std::int64_t get_varint(detail::Decoder& in) {
    std::int64_t value = 0;
    for (int shift = 0; shift < 49; shift += 7) {
        const auto byte = in.get<std::uint8_t>();
        value |= static_cast<std::int64_t>(byte & 0x7F) << shift;
        if (byte < 0x80) return value;
    }
    in.fail();
    return 0;
}

std::int64_t get_signed(detail::Decoder& in) {
    const std::int64_t value = get_varint(in);
    return value % 2 == 0 ? value / 2 : -(value / 2) - 1;
}

void put_vitals(Bytes& out, const Vitals& vitals, Frame base) {
    put_signed(out, vitals.final - base);
    for (int shift = 0; shift < 32; shift += 8) out.push_back(static_cast<std::byte>(vitals.chain >> shift));
    put_signed(out, vitals.frame - base);
    put_signed(out, vitals.advantage);
    put_varint(out, vitals.echo);
    put_varint(out, vitals.echo_held_ms);
}

Vitals get_vitals(detail::Decoder& in, Frame base) {
    Vitals vitals;
    vitals.final = base + get_signed(in);
    vitals.chain = in.get<std::uint32_t>();
    vitals.frame = base + get_signed(in);
    vitals.advantage = get_signed(in);
    vitals.echo = get_varint(in);
    vitals.echo_held_ms = get_varint(in);
    if (vitals.final < -1 || vitals.frame < 0) in.fail();
    return vitals;
}

}  // namespace

void append_input(Bundle& bundle, ByteView input) {
    put_varint(bundle, input.size());
    bundle.insert(bundle.end(), input.begin(), input.end());
}

bool split_bundle(ByteView bundle, std::vector<ByteView>& inputs) {
    inputs.clear();
    detail::Decoder in(bundle);
    while (in.remaining() > 0) inputs.push_back(in.take(get_varint(in)));
    return in.ok();
}

bool is_packet(ByteView message) {
    return !message.empty() && (message[0] == std::byte{plain_packet} || message[0] == std::byte{packet_with_vitals});
}

void write_packet(const Packet& packet, Bytes& out) {
    out.clear();
    out.push_back(std::byte{packet.vitals ? packet_with_vitals : plain_packet});
    put_varint(out, packet.sequence);
    put_varint(out, packet.owner);
    put_varint(out, packet.first);
    put_signed(out, packet.acknowledged - packet.first);
    if (packet.vitals) put_vitals(out, *packet.vitals, packet.first);
    for (const Run& run : packet.runs) {
        put_varint(out, run.frames);
        append_input(out, run.bundle);
    }
}

bool read_packet(ByteView message, Packet& packet) {
    if (!is_packet(message)) return false;
    detail::Decoder in(message);
    const bool has_vitals = in.get<std::uint8_t>() == packet_with_vitals;
    packet.sequence = get_varint(in);
    const std::int64_t owner = get_varint(in);
    packet.owner = static_cast<Player>(owner);
    packet.first = get_varint(in);
    packet.acknowledged = packet.first + get_signed(in);
    packet.vitals = has_vitals ? std::optional(get_vitals(in, packet.first)) : std::nullopt;
    packet.runs.clear();
    for (Frame end = packet.first; in.remaining() > 0;) {
        const Frame frames = get_varint(in);
        packet.runs.push_back({frames, in.take(get_varint(in))});
        end += frames;
        if (frames == 0 || end > max_wire_frame) return false;
    }
    return in.ok() && packet.sequence > 0 && owner == packet.owner && packet.acknowledged >= 0;
}

}  // namespace forkpoint::net
