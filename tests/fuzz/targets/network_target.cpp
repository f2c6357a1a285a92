#include "core/net/wire/evidence.hpp"
#include "core/net/wire/framing.hpp"
#include "core/net/wire/tracker_messages.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace forkpoint::net {
namespace {

/// A track whose states and inputs are lists of bytes.
const detail::TrackInfo& sample_track() {
    static const auto schema = std::make_shared<const detail::Schema>(
        std::vector<detail::Type>{{.kind = detail::Kind::list, .element = 1},
                                  {.kind = detail::Kind::unsigned_int, .width = 1}},
        0);
    static const detail::TrackInfo info{.state_schema = schema, .input_schema = schema};
    return info;
}

bool parse_reliable(ByteView bytes) {
    std::optional<Message> message = read_message(bytes);
    if (auto* evidence = message ? std::get_if<Evidence>(&*message) : nullptr) {
        return unpack_frames(std::move(*evidence), sample_track()).has_value();
    }
    return message.has_value();
}

bool parse_part(ByteView bytes) {
    Assembly assembly;
    return lane_of(bytes) && assembly.add(bytes, Transport::max_message_bytes) == Assembly::Outcome::complete &&
           parse_reliable(assembly.take());
}

bool parse_inputs(ByteView bytes) {
    Packet packet;
    std::vector<ByteView> inputs;
    bool ok = read_packet(bytes, packet);
    for (const Run& run : packet.runs) ok = split_bundle(run.bundle, inputs) && ok;
    return ok;
}

bool parse_any_message(ByteView bytes) {
    int accepted = parse_reliable(bytes);
    accepted += parse_part(bytes);
    accepted += parse_inputs(bytes);
    accepted += parse_tracker_reply(bytes).has_value();
    return accepted > 0;
}

std::vector<Bytes> sample_messages() {
    const Bytes value{std::byte{1}, {}, {}, {}, std::byte{7}};
    Bundle bundle;
    append_input(bundle, value);
    const Stretch inputs{40, {bundle, bundle}};
    const Seat seat{7, 1, 1, 1, 30};
    const Hashes hashes{38, {1, 2, 3}};
    const WireTick tick{
        {{0, value}}, {{0, value}}, "", {{.kind = 2, .file = 1, .line = 9, .schema = 1, .data = value}}};
    const std::vector<Message> messages{
        Hello{.token = 7, .game = "game", .players = 1},
        Challenge{1},
        Proof{2},
        Particulars{Particulars::Standing::in_a_match, 7, "game", 60, 1, {{"level", "cave"}}},
        Refusal{Refusal::Reason::full, "the match is full"},
        Terms{{{"map", "v2"}}, {{"rounds", "3"}}},
        Referral{7, true, {{7, ""}, {8, "peer:1"}}},
        Knock{true, {7, 8}},
        Welcome{1, 2, 3, {{seat, inputs}, {seat, inputs, true}}, 41, value},
        Bond{1},
        Report{2, {{7, Farewell::left, inputs}}, 100, hashes},
        Decision{1, 2, {{7, Farewell::timed_out, inputs}}, false, seat, 41, Repair{100, 7, {8}}},
        Goodbye{inputs, hashes},
        Dropped{Farewell::timed_out, 42},
        hashes,
        Evidence{41, 1, {}, {"game.cpp"}, {sample_track().state_schema->text()}, 40, {{0, 1, value, tick}}},
        Remedy{100, value}};

    std::vector<Bytes> samples;
    samples.reserve(messages.size() + 3);
    for (const Message& message : messages) samples.push_back(write_message(message));
    std::size_t offset = 0;
    samples.push_back(next_part(samples.front(), Lane::control, offset));
    write_packet({5, 1, 40, 38, Vitals{36, 1, 42, -3, 4, 2}, {{2, bundle}, {1, bundle}}}, samples.emplace_back());
    Bytes& announce_reply = samples.emplace_back(26);
    announce_reply[3] = std::byte{1};
    return samples;
}

}  // namespace
}  // namespace forkpoint::net

const forkpoint::test::FuzzTarget forkpoint::test::network_target{net::parse_any_message, net::sample_messages};
