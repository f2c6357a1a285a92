#pragma once

// Presentation hints: the tick leaves a trail of values over time, and drawing samples it at any moment. They are never
// part of the state, and a rollback takes back what the rewound ticks did to them.

#include <forkpoint/detail/blend.hpp>
#include <forkpoint/detail/game.hpp>

namespace forkpoint {

/// Names what a trail belongs to: `"hero"`, or `{"ghost", 3}`, which is the same as `"ghost#3"`. It refers to its
/// text, so use it as an argument only.
class Entity {
public:
    Entity(const char* name) : name_(name) {}
    Entity(const std::string& name) : name_(name) {}
    Entity(std::string_view name) : name_(name) {}
    template <std::integral Number>
    Entity(std::string_view kind, Number number) : name_(kind), number_(static_cast<std::int64_t>(number)) {}

    /// Lasts until this thread's next call.
    std::string_view text() const;

private:
    std::string_view name_;
    std::optional<std::int64_t> number_;
};

/// The tick's side.
class HintWriter {
public:
    explicit HintWriter(detail::TickContext& context) : context_(context) {}

    /// Says that the entity has this value at this simulated time, which may lie ahead. An entity's first trail in a
    /// tick drops its entries from that tick's start time on, so give both ends of a movement.
    template <class Value>
    void trail(const Entity& entity, const Value& value, double time,
               const std::source_location& where = std::source_location::current()) {
        context_.log
            ->add_named(detail::RecordKind::hint, entity.text(), &detail::schema_of<Value>(), context_.encoded(value),
                        detail::RawSite::of(where))
            .value = std::bit_cast<std::uint64_t>(time);
    }

private:
    detail::TickContext& context_;
};

/// Drawing's side.
class Hints {
public:
    /// The entity's value at a simulated time: numbers are interpolated between the entries around it, and the rest
    /// is the earlier entry's. The last entry holds for SessionOptions::hint_seconds.
    /// Absent before the first entry. Only entries that were trailed as a Value count: see SessionBase::status().
    template <class Value>
    std::optional<Value> sample(const Entity& entity, double time) const {
        const std::optional<Around> around = find(entity.text(), *detail::schema_of<Value>(), time);
        if (!around) return {};
        Value value{};
        detail::decode_whole(around->earlier, value);
        if (around->share > 0) {
            Value later{};
            detail::decode_whole(around->later, later);
            detail::blend(value, later, around->share);
        }
        return value;
    }

protected:
    struct Around {
        ByteView earlier;
        ByteView later;
        double share = 0;
    };
    ~Hints() = default;
    virtual std::optional<Around> find(std::string_view entity, const detail::Schema& schema, double time) const = 0;
};

}  // namespace forkpoint
