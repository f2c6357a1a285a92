#include "core/net/wire/messages.hpp"

#include <forkpoint/fields.hpp>

namespace forkpoint::net {

FORKPOINT_FIELDS(Hello, version, token, game, state_schema, input_schema, tick_rate, terms, seed, nonce, players,
                 leader, scout)
FORKPOINT_FIELDS(Challenge, nonce)
FORKPOINT_FIELDS(Proof, code)
FORKPOINT_FIELDS(Particulars, standing, token, game, tick_rate, seed, options)
FORKPOINT_FIELDS(Refusal, reason, text)
FORKPOINT_FIELDS(Terms, content, options)
FORKPOINT_FIELDS(Contact, token, address)
FORKPOINT_FIELDS(Referral, token, started, members)
FORKPOINT_FIELDS(Knock, apply, linked)
FORKPOINT_FIELDS(Seat, token, players, number, first_player, first_frame)
FORKPOINT_FIELDS(Stretch, from, bundles)
FORKPOINT_FIELDS(Veteran, seat, inputs, departed)
FORKPOINT_FIELDS(Welcome, decision, epoch, match, peers, frame, state, branch)
FORKPOINT_FIELDS(Bond, decision)
FORKPOINT_FIELDS(Departure, token, reason, inputs)
FORKPOINT_FIELDS(Hashes, from, hashes)
FORKPOINT_FIELDS(Report, epoch, dropped, promise, recent)
FORKPOINT_FIELDS(Repair, frame, source, targets)
FORKPOINT_FIELDS(Decision, id, epoch, departures, start, joiner, joiner_state, repair)
FORKPOINT_FIELDS(Goodbye, inputs, recent)
FORKPOINT_FIELDS(Dropped, reason, frame)
FORKPOINT_FIELDS(WireRecord, kind, file, line, name, player, value, bound, schema, data)
FORKPOINT_FIELDS(WireTick, confirmed, used, outside_write, records)
FORKPOINT_FIELDS(WireFrame, adoption, checksum, state, tick)
FORKPOINT_FIELDS(WireTrack, id, game_version, build_id, options, environment, seed, prediction_window, guard, rollback,
                 state_complete, loadable)
FORKPOINT_FIELDS(Evidence, frame, hash, track, files, schemas, from, frames)
FORKPOINT_FIELDS(Remedy, frame, state)

namespace {

/// A bundle has a byte for each player, and must fit a transport's message.
constexpr std::uint32_t max_seat_players = 4096;
constexpr std::size_t max_address_bytes = 256;

// Whether the numbers of a message are safe to compute with.
bool sane(Frame frame) {
    return frame >= 0 && frame <= max_wire_frame;
}
bool sane(Farewell reason) {
    return reason <= Farewell::timed_out;
}
bool sane(const Seat& seat) {
    return seat.token != 0 && seat.players > 0 && seat.players <= max_seat_players && seat.number < 1U << 31 &&
           seat.first_player < 1U << 31 && sane(seat.first_frame);
}
bool sane(const Contact& contact) {
    return contact.token != 0 && contact.address.size() <= max_address_bytes;
}
bool sane(const Veteran& veteran) {
    return sane(veteran.seat) && sane(veteran.inputs.from) && veteran.inputs.from >= veteran.seat.first_frame;
}
bool sane(const Departure& departure) {
    return sane(departure.reason) && sane(departure.inputs.from);
}
template <class T>
bool all_sane(const std::vector<T>& list) {
    return std::all_of(list.begin(), list.end(), [](const T& element) { return sane(element); });
}

struct SanityCheck {
    bool operator()(const Hello& m) const { return sane(Seat{m.token, m.players}); }
    bool operator()(const Challenge& /*m*/) const { return true; }
    bool operator()(const Proof& /*m*/) const { return true; }
    bool operator()(const Particulars& m) const {
        return m.standing <= Particulars::Standing::scout && m.tick_rate > 0 && m.tick_rate < 1U << 31;
    }
    bool operator()(const Refusal& /*m*/) const { return true; }
    bool operator()(const Terms& /*m*/) const { return true; }
    bool operator()(const Referral& m) const { return m.token != 0 && all_sane(m.members); }
    bool operator()(const Knock& /*m*/) const { return true; }
    bool operator()(const Welcome& m) const { return sane(m.frame) && m.peers.size() >= 2 && all_sane(m.peers); }
    bool operator()(const Bond& /*m*/) const { return true; }
    bool operator()(const Report& m) const { return sane(m.promise) && sane(m.recent.from) && all_sane(m.dropped); }
    bool operator()(const Decision& m) const {
        return all_sane(m.departures) && (!m.joiner || sane(*m.joiner)) && sane(m.joiner_state) &&
               (!m.repair || sane(m.repair->frame));
    }
    bool operator()(const Goodbye& m) const { return sane(m.inputs.from) && sane(m.recent.from); }
    bool operator()(const Dropped& m) const { return sane(m.reason) && sane(m.frame); }
    bool operator()(const Hashes& m) const { return sane(m.from); }
    bool operator()(const Evidence& m) const { return sane(m.frame) && sane(m.from); }
    bool operator()(const Remedy& m) const { return sane(m.frame); }
};

}  // namespace

Bytes write_message(const Message& message) {
    return encode(message);
}

std::optional<Message> read_message(ByteView bytes) {
    detail::Decoder head(bytes);
    const bool hello = head.get<std::uint32_t>() == 0;
    const auto version = head.get<std::uint32_t>();
    if (head.ok() && hello && version != protocol_version) return Hello{.version = version};

    Message message;
    if (!decode(bytes, message) || !std::visit(SanityCheck{}, message)) return std::nullopt;
    return message;
}

std::string printable(std::string_view text) {
    std::string safe(text.substr(0, 200));
    std::replace_if(
        safe.begin(), safe.end(), [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return safe;
}

std::string peer_name(std::uint32_t number) {
    const char letter = static_cast<char>('A' + number % 26);
    return (number < 26 ? std::string() : peer_name(number / 26 - 1)) + letter;
}

}  // namespace forkpoint::net
