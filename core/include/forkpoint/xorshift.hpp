#pragma once

#include <forkpoint/detail/codec.hpp>
#include <source_location>

namespace forkpoint {

/// Marsaglia's xorshift64 with shifts 13, 7 and 17.
///
/// While a tick runs, each draw from a generator that is part of the state is recorded with its source line. So are
/// those from a copy of it, because containers copy their elements as they grow. Any other generator is cosmetic, such
/// as `XorShift(world.rng.state())`. Between ticks, only draws from the state's own generators are recorded.
class XorShift {
public:
    XorShift() = default;
    /// Starts at `seed | 1`, since the state must not be 0.
    explicit XorShift(std::uint64_t seed) : state_(seed | 1) {}

    std::uint64_t next(const std::source_location& where = std::source_location::current()) { return draw(0, where); }
    /// One step, modulo `bound`. A bound of 0 gives 0.
    std::uint64_t below(std::uint64_t bound, const std::source_location& where = std::source_location::current()) {
        const std::uint64_t value = draw(bound, where);
        return bound == 0 ? 0 : value % bound;
    }

    std::uint64_t state() const { return state_; }
    bool operator==(const XorShift& other) const { return state_ == other.state_; }

private:
    friend struct detail::Codec<XorShift>;

    std::uint64_t draw(std::uint64_t bound, const std::source_location& where) {
        state_ ^= state_ << 13;
        state_ ^= state_ >> 7;
        state_ ^= state_ << 17;
        if (in_state_ != 0) record(bound, where);
        return state_;
    }
    void record(std::uint64_t bound, const std::source_location& where) const;

    std::uint64_t state_ = 1;
    /// Being saved or loaded is what shows that a generator is part of the state. A word leaves no padding.
    mutable std::uint64_t in_state_ = 0;
};

template <>
struct detail::Codec<XorShift> {
    static Type describe(SchemaBuilder& builder) { return Codec<std::uint64_t>::describe(builder); }
    static void encode(const XorShift& generator, Encoder& out) {
        if (out.sharing()) {
            generator.in_state_ = 1;
            out.generators().push_back(&generator);
        }
        out.put(generator.state_);
    }
    static void decode(XorShift& generator, Decoder& in) {
        if (in.sharing()) generator.in_state_ = 1;
        generator.state_ = in.get<std::uint64_t>();
    }
};

}  // namespace forkpoint
