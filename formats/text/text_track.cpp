#include "formats/text/text_track.hpp"

#include <forkpoint/detail/hash.hpp>

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::text {

void Places::write(Bytes& out) const {
    codec::put_string(out, detail::bytes_of(spelling));
    codec::put_string(out, detail::bytes_of(file));
    std::int64_t last = 0;
    for (const std::int64_t number : numbers)
        codec::put_difference(out, static_cast<std::uint64_t>(number - std::exchange(last, number)));
}

Places Places::read(ByteView bytes) {
    Places places;
    try {
        codec::Reader in(bytes);
        places.spelling = detail::text_of(in.string());
        places.file = detail::text_of(in.string());
        for (std::uint64_t number = 0; in.remaining() > 0;)
            places.numbers.push_back(static_cast<std::int64_t>(number += in.difference()));
    } catch (const Error&) {
        // The places only serve to point at lines.
    }
    return places;
}

Bytes state_of_lines(std::string_view lines) {
    Bytes state(sizeof(std::uint32_t));
    codec::store(state.data(), static_cast<std::uint32_t>(lines.size()));
    codec::put_raw(state, detail::bytes_of(lines));
    return state;
}

}  // namespace forkpoint::formats::text
