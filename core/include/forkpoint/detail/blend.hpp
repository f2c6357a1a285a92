#pragma once

#include <cmath>
#include <forkpoint/fixed.hpp>

namespace forkpoint::detail {

/// Moves the numbers in `value` a share of the way towards those in `next`. Everything else stays.
template <class T>
void blend(T& value, const T& next, double share);

template <class T>
struct BlendFields {
    T& object;
    const T& next;
    double share;

    template <Role role, class Owner, class M>
    void member(const char* /*name*/, M Owner::*pointer, const char* /*key*/) {
        if constexpr (role == Role::shared) blend(object.*pointer, next.*pointer, share);
    }
    template <class Base>
    void base() {
        blend<Base>(object, next, share);
    }
};

template <class T>
void blend(T& value, const T& next, double share) {
    if constexpr (std::is_floating_point_v<T>) {
        value = std::lerp(value, next, static_cast<T>(share));
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool> && !std::is_same_v<T, char>) {
        // By distance, so that a 64-bit number that does not change is not rounded through a double.
        using Distance = std::make_unsigned_t<T>;
        const auto from = static_cast<Distance>(value);
        const auto to = static_cast<Distance>(next);
        const auto whole = static_cast<Distance>(next > value ? to - from : from - to);
        const double part = std::round(static_cast<double>(whole) * share);
        const Distance moved = part < static_cast<double>(whole) ? static_cast<Distance>(part) : whole;
        value = static_cast<T>(next > value ? from + moved : from - moved);
    } else if constexpr (std::is_same_v<T, Fixed>) {
        std::int32_t raw = value.raw();
        blend(raw, next.raw(), share);
        value = Fixed::from_raw(raw);
    } else if constexpr (requires { Adapter<T>::save(value); }) {
        auto described = Adapter<T>::save(value);
        blend(described, Adapter<T>::save(next), share);
        Adapter<T>::load(std::move(described), value);
    } else if constexpr (HasFields<T>) {
        BlendFields<T> visitor{value, next, share};
        visit_fields<T>(visitor);
    } else if constexpr (requires { std::span(value); }) {
        if (std::size(value) != std::size(next)) return;
        for (std::size_t i = 0; i < std::size(value); ++i) blend(value[i], next[i], share);
    }
}

}  // namespace forkpoint::detail
