#pragma once

#include <forkpoint/detail/game.hpp>
#include <forkpoint/hints.hpp>
#include <functional>
#include <utility>

// Qt defines `emit` as a macro. A Qt game that calls Tick::emit builds with QT_NO_EMIT.
#pragma push_macro("emit")
#undef emit

namespace forkpoint {

namespace detail {

/// A player, and the line that named it. A defaulted location cannot follow a parameter pack, so it rides here.
struct PlayerAt {
    template <std::integral Number>
    PlayerAt(Number number, const std::source_location& where = std::source_location::current())
        : player(static_cast<Player>(number)), site(RawSite::of(where)) {}
    Player player;
    RawSite site;
};

/// Keeps a vector of bool inputs a real vector.
template <class T>
struct Boxed {
    T value;
};

template <class Predicate>
inline constexpr bool is_stored_predicate =
    std::is_member_pointer_v<Predicate> || std::is_function_v<std::remove_pointer_t<Predicate>>;

template <class Input, class Predicate, class... Args>
void ask_again(ByteView stored, ByteView encoded_input, Encoder& answer) {
    Input input{};
    decode_whole(encoded_input, input);
    Decoder in(stored);
    Predicate predicate{};
    if constexpr (is_stored_predicate<Predicate>) in.get(&predicate, sizeof(Predicate));
    std::tuple<Args...> arguments;
    std::apply(
        [&](Args&... each) {
            (get_value(each, in), ...);
            put_value(std::invoke(predicate, std::as_const(input), std::as_const(each)...), answer);
        },
        arguments);
}

}  // namespace detail

/// All that a tick may know besides the world. It is valid during that tick only.
template <class Input>
class Tick {
public:
    using Where = std::source_location;

    Tick(detail::TickContext& context, const std::vector<detail::Boxed<Input>>& inputs, const Input& neutral)
        : context_(context), inputs_(inputs), neutral_(neutral), hints_(context) {}

    /// This tick turns state frame() into state frame() + 1.
    Frame frame() const { return context_.log->frame; }
    /// Simulated seconds at the start and at the end of this tick.
    double time() const { return static_cast<double>(frame()) / context_.tick_rate; }
    double end_time() const { return static_cast<double>(frame() + 1) / context_.tick_rate; }

    /// The players of this tick, ascending.
    std::span<const Player> players() const { return context_.players; }
    /// Those who were not in the tick before. In tick 0 that is everybody.
    std::span<const Player> joined() const { return context_.joined; }
    /// Those who were in the tick before and are gone now.
    std::span<const Player> left() const { return context_.left; }

    /// A stream seeded from SessionOptions::seed, and rewound with the world.
    XorShift& random() { return *context_.random; }

    /// Asks something of a player's input: `predicate(input, arguments...)`. When a guess turns out wrong the question
    /// is asked again, and there is a rollback only if the answer changes. So the predicate must depend on nothing but
    /// its parameters. Arguments and answer are of described types. An absent player has the neutral input.
    template <class Predicate, class... Args>
    auto query(detail::PlayerAt player, Predicate predicate, Args... arguments) {
        static_assert(detail::is_stored_predicate<Predicate> ||
                          (std::is_empty_v<Predicate> && std::is_default_constructible_v<Predicate>),
                      "a query's predicate may not capture, because it is asked again after the tick has ended: "
                      "pass what it needs as arguments of query()");
        static_assert((!std::is_pointer_v<Args> && ...),
                      "a query's argument may not be a pointer, because the query is asked again after the tick has "
                      "ended: pass the value");
        const std::optional<std::size_t> seat = seat_of(player.player);
        auto answer = std::invoke(predicate, seat ? inputs_[*seat].value : neutral_, std::as_const(arguments)...);
        if (!seat) return answer;

        detail::PassLog& log = *context_.log;
        detail::Slice stored = log.store({});
        if constexpr (detail::is_stored_predicate<Predicate>)
            stored = log.store(std::as_bytes(std::span(&predicate, 1)));
        const ByteView encoded = context_.encoded(arguments...);
        stored.size += log.store(encoded).size;
        const std::uint64_t asked = encoded.empty() ? 0 : detail::hash_bytes(encoded);
        // Without their local members and their lists' order, the stored arguments might get another answer.
        if (context_.encoder.had_locals()) input(player);
        remember({player.player, player.site, &detail::ask_again<Input, Predicate, Args...>, stored}, "", asked,
                 answer);
        return answer;
    }

    /// A player's whole input. It counts as a query on all of it: any correction causes a rollback.
    const Input& input(detail::PlayerAt player) {
        const std::optional<std::size_t> seat = seat_of(player.player);
        if (!seat) return neutral_;
        remember({player.player, player.site}, "input", 0, inputs_[*seat].value);
        return inputs_[*seat].value;
    }

    /// Tells the subscribers of `type`, once however often this tick runs. See Events.
    template <class Data = std::monostate>
    void emit(std::string_view type, const Data& data = {}, const Where& where = Where::current()) {
        context_.log->add_named(detail::RecordKind::event, type, &detail::schema_of<Data>(), context_.encoded(data),
                                detail::RawSite::of(where));
    }

    HintWriter& hints() { return hints_; }

    /// A checkpoint: the tools name the first one at which two peers' values differ. It costs an encoding and a hash.
    template <class Value>
    void trace(std::string_view name, const Value& value, const Where& where = Where::current()) {
        context_.log->add_checkpoint(name, &detail::schema_of<Value>(), context_.encoded(value),
                                     detail::RawSite::of(where));
    }

private:
    std::optional<std::size_t> seat_of(Player player) const {
        const auto found = std::lower_bound(context_.players.begin(), context_.players.end(), player);
        if (found == context_.players.end() || *found != player) return {};
        return static_cast<std::size_t>(found - context_.players.begin());
    }

    template <class Answer>
    void remember(detail::StoredQuery query, std::string_view name, std::uint64_t asked, const Answer& answer) {
        detail::RawRecord& record = context_.log->add_named(
            detail::RecordKind::query, name, &detail::schema_of<Answer>(), context_.encoded(answer), query.site);
        record.player = query.player;
        record.value = asked;
        query.answer = record.data;
        context_.queries->push_back(query);
    }

    detail::TickContext& context_;
    const std::vector<detail::Boxed<Input>>& inputs_;
    const Input& neutral_;
    HintWriter hints_;
};

}  // namespace forkpoint

#pragma pop_macro("emit")
