#pragma once

// What the peers of a room tell each other through a tracker or a lobby. docs/mesh.md has the format.

#include <array>
#include <forkpoint/status.hpp>
#include <string_view>

namespace forkpoint::webrtc {

/// A tracker's ids have this many characters.
inline constexpr std::size_t id_length = 20;
inline constexpr std::size_t max_note_bytes = 32768;

/// Random hex digits.
std::string new_id();
bool is_id(std::string_view text);

using SealKey = std::array<unsigned char, 32>;

struct RoomSecret {
    /// The tracker's name for the room. It does not depend on the key, so that a peer with a wrong one can be told.
    std::string info_hash;
    SealKey key{};
};

/// Slow on purpose, against guessing.
Result<RoomSecret> derive_secret(const std::string& game, const std::string& room, const std::string& room_key);

struct Note {
    enum class Kind : std::uint8_t {
        unreadable,  ///< Sealed with another key, or altered.
        call,        ///< Who is in the room?
        here,
        offer,
        answer,
    };
    Kind kind = Kind::unreadable;
    std::string from;
    /// Empty for everyone.
    std::string to;
    /// The id that an offer and its answer share.
    std::string link;
    std::string sdp;
};

std::string seal(const SealKey& key, const Note& note);
/// Nothing if the text is no note, or one of a kind that this version does not know.
std::optional<Note> unseal(const SealKey& key, std::string_view text);

}  // namespace forkpoint::webrtc
