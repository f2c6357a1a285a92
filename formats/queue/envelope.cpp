#include "formats/queue/envelope.hpp"

#include <cstring>
#include <forkpoint/detail/hash.hpp>

namespace forkpoint::detail {
namespace {

/// Shows the members of a body to `visit`, in the order in which they are stored.
template <class Body, class Visit>
void visit_members(Body& body, const Visit& visit) {
    using namespace message;
    using Kind = std::remove_const_t<Body>;
    if constexpr (std::is_same_v<Kind, Save>) {
        visit(body.order, body.slot);
    } else if constexpr (std::is_same_v<Kind, Load>) {
        visit(body.order, body.slot, body.from, body.cause, body.player, body.site.file, body.site.line);
    } else if constexpr (std::is_same_v<Kind, Pass>) {
        visit(body.order, body.context, body.outside_write, body.detailed);
    } else if constexpr (std::is_same_v<Kind, Final>) {
        visit(body.head.adoption, body.head.hash, body.head.checksum, body.has_inputs, body.has_state, body.as_guessed);
    } else if constexpr (std::is_same_v<Kind, Guess>) {
        visit(body.head.hash, body.head.checksum, body.has_state);
    } else if constexpr (std::is_same_v<Kind, Seen>) {
        visit(body.has_state);
    } else if constexpr (std::is_same_v<Kind, Made>) {
        visit(body.hash);
    } else if constexpr (std::is_same_v<Kind, Mark>) {
        visit(body.checksum, body.label);
    } else if constexpr (std::is_same_v<Kind, Settle>) {
        visit(body.final);
    } else if constexpr (std::is_same_v<Kind, Remark>) {
        visit(body.player, body.kind_size);
    } else if constexpr (std::is_same_v<Kind, Lost> || std::is_same_v<Kind, Doubt>) {
        visit(body.last);
    } else if constexpr (std::is_same_v<Kind, Flush>) {
        visit(body.ticket);
    } else if constexpr (std::is_same_v<Kind, Errand>) {
        visit(body.work);
    }
}

struct MemberWriter {
    Envelope& envelope;
    std::size_t word = 0;
    unsigned flag = 0;

    void put(bool set) { envelope.flags |= (set ? 1U : 0U) << flag++; }
    template <class T>
    void put(const std::optional<T>& value) {
        put(value.has_value());
        put(value.value_or(T{}));
    }
    template <class T>
    void put(const T& value) {
        std::memcpy(&envelope.words[word++], &value, sizeof value);  // NOLINT(bugprone-sizeof-expression)
    }
};

struct MemberReader {
    const Envelope& envelope;
    std::size_t word = 0;
    unsigned flag = 0;

    void get(bool& set) { set = (envelope.flags >> flag++ & 1) != 0; }
    template <class T>
    void get(std::optional<T>& value) {
        bool has_value = false;
        get(has_value);
        get(value.emplace());
        if (!has_value) value.reset();
    }
    template <class T>
    void get(T& value) {
        std::memcpy(static_cast<void*>(&value), &envelope.words[word++],
                    sizeof value);  // NOLINT(bugprone-sizeof-expression)
    }
};

template <std::size_t... kinds>
bool make_body(std::size_t kind, message::Body& body, std::index_sequence<kinds...> /*all*/) {
    return ((kind == kinds && (body.emplace<kinds>(), true)) || ...);
}

bool brings_a_state(const message::Body& body) {
    return std::visit(
        [](const auto& each) {
            if constexpr (requires { each.has_state; }) return each.has_state;
            return std::is_same_v<decltype(each), const message::Changed&>;
        },
        body);
}

}  // namespace

Envelope make_envelope(std::uint64_t position, Frame frame, const message::Body& body, const Payload& payload) {
    const auto count = [](const auto& part) { return static_cast<std::uint32_t>(part.size()); };
    Envelope envelope{0,
                      position,
                      frame,
                      static_cast<std::uint32_t>(body.index()),
                      0,
                      count(payload.inputs),
                      count(payload.records),
                      count(payload.arena),
                      count(payload.state)};
    MemberWriter writer{envelope};
    std::visit(
        [&](const auto& each) { visit_members(each, [&](const auto&... members) { (writer.put(members), ...); }); },
        body);
    return envelope;
}

std::optional<std::uint64_t> open_envelope(const Envelope& envelope,
                                           const std::function<void(std::span<std::byte>)>& read, Message& message) {
    if (!make_body(envelope.kind, message.body, std::make_index_sequence<std::variant_size_v<message::Body>>()))
        return {};
    MemberReader reader{envelope};
    std::visit(
        [&](auto& each) {
            visit_members(each, [&](auto&... members) { (reader.get(members), ...); });
            if constexpr (requires { each.head; }) each.head.frame = envelope.frame;
        },
        message.body);
    message.position = envelope.position;
    message.frame = envelope.frame;

    std::uint64_t sum = hash_bytes(std::as_bytes(std::span(&envelope, 1)).subspan(sizeof envelope.sum));
    const auto read_part = [&](auto& part, std::size_t count) {
        part.resize(count);
        if (count != 0) read(std::as_writable_bytes(std::span(part)));
        const std::uint64_t hash = hash_bytes(std::as_bytes(std::span(part)));
        sum = sum * 3 + hash;
        return hash;
    };
    read_part(message.inputs, envelope.inputs);
    read_part(message.records, envelope.records);
    read_part(message.arena, envelope.arena);
    // The buffer keeps its size in between, because growing it again would fill it with zeros first.
    message.state_hash.reset();
    if (brings_a_state(message.body)) message.state_hash = read_part(message.state, envelope.state);
    return sum;
}

}  // namespace forkpoint::detail
