#include "tests/fuzz/targets/targets.hpp"

#if defined(FORKPOINT_HAS_WEBRTC)
#include "core/net/webrtc/announces.hpp"
#include "core/net/webrtc/description.hpp"
#include "core/net/webrtc/notes.hpp"

namespace forkpoint::webrtc {
namespace {

constexpr SealKey fuzz_key{1, 2, 3};

bool parse_signalling(ByteView bytes) {
    const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const std::optional<Description> description = read_sdp(text);
    test::require_promise(!description || read_sdp(write_sdp(*description)) == description,
                          "an SDP is written as read");
    const std::optional<Note> note = unseal(fuzz_key, text);
    const bool opened = note && note->kind != Note::Kind::unreadable;
    test::require_promise(!opened || (note->link == "link" && note->sdp == "sdp" && note->from[0] == 'a'),
                          "a note that was altered does not open");
    return read_tracker_news(text) || description || opened;
}

std::vector<Bytes> sample_signalling() {
    const std::string peer(id_length, 'a');
    const Description description{.ufrag = "name",
                                  .password = "password",
                                  .fingerprint = std::string(95, 'A'),
                                  .setup = "actpass",
                                  .candidates = {"a=candidate:1 1 UDP 2015363327 127.0.0.1 4000 typ host"}};
    return {test::owned(write_sdp(description)),
            test::owned(seal(fuzz_key, {Note::Kind::offer, peer, std::string(id_length, 'b'), "link", "sdp"})),
            test::owned(seal(fuzz_key, {Note::Kind::call, peer, "", "link", "sdp"})),
            test::owned(Announcer{peer, peer}.in_reply(peer, peer, "text")),
            test::owned(R"({"action":"announce","complete":0,"incomplete":2,"interval":120})"),
            test::owned(R"({"failure reason":"not listed"})")};
}

}  // namespace
}  // namespace forkpoint::webrtc

const forkpoint::test::FuzzTarget forkpoint::test::webrtc_target{webrtc::parse_signalling, webrtc::sample_signalling};
#endif
