#pragma once

// A state that a game hands over as JSON text.

#include <forkpoint/detail/streams.hpp>
#include <forkpoint/status.hpp>

namespace forkpoint::formats::json {

/// The schema of a value that is just JSON.
const detail::SchemaPtr& json_schema();

/// A number that no double explains is stored as a string, as in a log. `numbers` gets which strings those are: their
/// positions among the state's strings, as ascending 32-bit integers.
Status encode_text(std::string_view text, detail::Encoder& encoder, Bytes& state, Bytes& numbers);

/// Absent if the bytes are no JSON state.
std::optional<std::string> decode_text(ByteView state, ByteView numbers);

}  // namespace forkpoint::formats::json
