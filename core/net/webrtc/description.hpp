#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace forkpoint::webrtc {

inline constexpr std::uint16_t own_sctp_port = 5000;

/// What an offer or an answer for data channels says (RFC 8841).
struct Description {
    std::string ufrag;
    std::string password;
    /// Of the certificate: SHA-256, as pairs of upper-case hex digits between colons.
    std::string fingerprint;
    /// "actpass", "active" or "passive". The active side begins the DTLS handshake.
    std::string setup;
    std::string mid = "0";
    std::uint16_t sctp_port = own_sctp_port;
    /// Whole lines, "a=candidate:...", which libnice reads.
    std::vector<std::string> candidates;

    bool operator==(const Description&) const = default;
};

std::string write_sdp(const Description& description);
/// Nothing if something is missing that a link needs. Unknown lines are passed over.
std::optional<Description> read_sdp(std::string_view sdp);

}  // namespace forkpoint::webrtc
