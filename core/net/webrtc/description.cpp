#include "core/net/webrtc/description.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <forkpoint/transport.hpp>

namespace forkpoint::webrtc {
namespace {

constexpr std::size_t max_candidates = 100;
/// Of a name or a password in ICE.
constexpr std::size_t max_word_length = 256;
constexpr std::size_t fingerprint_length = 32 * 3 - 1;

bool is_word(const std::string& text) {
    return !text.empty() && text.size() <= max_word_length &&
           std::ranges::all_of(text, [](char letter) { return letter > ' ' && letter <= '~'; });
}

}  // namespace

std::string write_sdp(const Description& description) {
    std::string sdp = fmt::format(
        "v=0\r\no=- 0 0 IN IP4 0.0.0.0\r\ns=-\r\nt=0 0\r\na=group:BUNDLE {0}\r\n"
        "m=application 9 UDP/DTLS/SCTP webrtc-datachannel\r\nc=IN IP4 0.0.0.0\r\na=mid:{0}\r\n"
        "a=ice-ufrag:{1}\r\na=ice-pwd:{2}\r\na=fingerprint:sha-256 {3}\r\na=setup:{4}\r\n"
        "a=sctp-port:{5}\r\na=max-message-size:{6}\r\n",
        description.mid, description.ufrag, description.password, description.fingerprint, description.setup,
        description.sctp_port, Transport::max_message_bytes);
    for (const std::string& candidate : description.candidates) sdp += candidate + "\r\n";
    return sdp + "a=end-of-candidates\r\n";
}

std::optional<Description> read_sdp(std::string_view sdp) {
    Description read;
    std::string port = std::to_string(own_sctp_port);
    const std::initializer_list<std::pair<std::string_view, std::string*>> attributes{
        {"a=ice-ufrag:", &read.ufrag}, {"a=ice-pwd:", &read.password}, {"a=fingerprint:sha-256 ", &read.fingerprint},
        {"a=setup:", &read.setup},     {"a=mid:", &read.mid},          {"a=sctp-port:", &port}};
    while (!sdp.empty()) {
        const std::string_view line =
            sdp.substr(0, std::ranges::find_first_of(sdp, std::string_view("\r\n")) - sdp.begin());
        sdp.remove_prefix(std::min(line.size() + 1, sdp.size()));
        for (const auto& [name, value] : attributes) {
            if (line.starts_with(name)) *value = line.substr(name.size());
        }
        if (line.starts_with("a=candidate:") && read.candidates.size() < max_candidates) {
            read.candidates.emplace_back(line);
        }
    }
    for (char& digit : read.fingerprint)
        digit = digit >= 'a' && digit <= 'f' ? static_cast<char>(digit - 'a' + 'A') : digit;
    const bool usable = std::ranges::all_of(attributes, [](const auto& entry) { return is_word(*entry.second); }) &&
                        read.fingerprint.size() == fingerprint_length &&
                        std::from_chars(port.data(), port.data() + port.size(), read.sctp_port).ec == std::errc();
    return usable ? std::optional(std::move(read)) : std::nullopt;
}

}  // namespace forkpoint::webrtc
