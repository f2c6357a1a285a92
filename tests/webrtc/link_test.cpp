// One link: what it carries, and whom it trusts.

#include <forkpoint/detail/hash.hpp>
#include <set>

#include "core/net/webrtc/notes.hpp"
#include "tests/webrtc/rig.hpp"

namespace forkpoint::test {
namespace {

using Happening = TransportEvent::Kind;

class WebRtcLink : public WebRtc {
protected:
    /// Changes the SDP of each note of that kind, as only somebody with the key can.
    void rewrite(webrtc::Note::Kind kind, const std::string& pattern, const std::string& replacement) {
        meddle_ = [=, key = webrtc::derive_secret("rig", "our room", "secret")->key](std::string& text) {
            webrtc::Note note = webrtc::unseal(key, text).value();
            if (note.kind == kind) note.sdp = std::regex_replace(note.sdp, std::regex(pattern), replacement);
            text = webrtc::seal(key, note);
        };
    }

    void expect_echoes(const std::string& role) {
        const Tracker tracker;
        process::Child echo({"node", node_script("echo.js"), tracker.url(), "rig", "our room", "secret", role});
        Station& own = add({.trackers = {tracker.url()}});
        if (role == "answer") dial(own);
        ASSERT_TRUE(until([&] { return !own.events.empty(); })) << has_printed(echo, "") << echo.out();
        ASSERT_EQ(own.events[0].kind, Happening::connected) << own.events[0].why.message();

        const LinkId link = own.events[0].link;
        const std::string large(Transport::max_message_bytes - 1, 'x');
        for (const std::string& text : Words{"hello", large})
            own->send(link, detail::bytes_of(text), Delivery::reliable);
        ASSERT_TRUE(until([&] { return own.messages().size() == 2; }));
        own->send(link, detail::bytes_of("input"), Delivery::unreliable);
        ASSERT_TRUE(until([&] { return own.messages().size() == 3; }));
        EXPECT_EQ(own.messages(), (Words{"0hello", "0" + large, "1input"}));
        own->close(link);
        EXPECT_TRUE(until([&] { return has_printed(echo, "closed 0"); }));
    }
};

TEST_F(WebRtcLink, ReliableMessagesAllArriveInOrderBeforeItCloses) {
    Station& a = add();
    Station& b = add();
    const LinkId link = dial(a);
    EXPECT_EQ(a->address_of(link), b->address());

    // Many times what SCTP's buffers hold.
    Words sent{""};
    for (int i = 1; i <= 256; ++i) sent.emplace_back(i * 64, static_cast<char>(i));
    for (const std::string& text : sent) a->send(link, detail::bytes_of(text), Delivery::reliable);
    EXPECT_GT(a->backlog(link), 2'000'000U);
    a->close(link);
    ASSERT_TRUE(until([&] { return b.first(Happening::closed) != nullptr; }));
    EXPECT_TRUE(b.messages() == sent);
    EXPECT_EQ(b.events.front().kind, Happening::connected);
    EXPECT_EQ(b.events.back().kind, Happening::closed);
    EXPECT_EQ(a.events.size(), 1U);
}

TEST_F(WebRtcLink, TheBacklogLastsUntilThePeerHasAcknowledged) {
    Station& a = add();
    add();
    const LinkId link = dial(a);
    a->send(link, detail::bytes_of("goodbye"), Delivery::reliable);
    a->flush();
    EXPECT_GE(a->backlog(link), 7U);
    EXPECT_TRUE(until([&] { return a->backlog(link) == 0; }));
}

TEST_F(WebRtcLink, OpensOverIpv6) {
    if (!WebRtcTransport::open("rig", "room", "", {.trackers = {"ws://127.0.0.1:1"}, .local_addresses = {"::1"}})) {
        GTEST_SKIP() << "it needs ::1";
    }
    Station& a = add({.local_addresses = {"::1"}});
    add({.local_addresses = {"127.0.0.1", "::1"}});
    dial(a);
    EXPECT_TRUE(a.first(Happening::connected));
}

TEST_F(WebRtcLink, OpensThoughTheFirstOfferAndTheFirstAnswerAreLostOrAltered) {
    std::set<webrtc::Note::Kind> seen;
    meddle_ = [&, key = webrtc::derive_secret("rig", "our room", "secret")->key](std::string& text) {
        const webrtc::Note::Kind kind = webrtc::unseal(key, text)->kind;
        if (!seen.insert(kind).second) return;
        if (kind == webrtc::Note::Kind::offer) text.clear();
        if (kind == webrtc::Note::Kind::answer) text[100] = text[100] == 'A' ? 'B' : 'A';
    };
    Station& a = add();
    add();
    dial(a);
    EXPECT_TRUE(a.first(Happening::connected));
}

TEST_F(WebRtcLink, AnAlteredFingerprintIsRefusedByEitherSide) {
    std::string other = "sha-256 00";
    for (int i = 1; i < 32; ++i) other += ":00";
    Station& a = add();
    Station& b = add();
    for (const auto kind : {webrtc::Note::Kind::answer, webrtc::Note::Kind::offer}) {
        rewrite(kind, "sha-256 \\S+", other);
        dial(a);
        EXPECT_EQ(a.events.back().why.code(), Code::refused);
    }
    EXPECT_THAT(a.events.at(0).why.message(), HasSubstr("does not have the fingerprint that it announced"));
    EXPECT_THAT(a.events.at(1).why.message(), HasSubstr("bad certificate"));
    EXPECT_THAT(b.events, testing::IsEmpty());

    rewrite(webrtc::Note::Kind::answer, "nothing", "");
    dial(a);
    EXPECT_EQ(a.events.back().kind, Happening::connected);
}

TEST_F(WebRtcLink, APeerThatHasGoneIsToldFromOneWithNoRoute) {
    Station& a = add({.answer_timeout = 100ms});
    add();
    meddle_ = [&a](std::string& text) { text = a.named.empty() ? text : ""; };
    dial(a);
    EXPECT_EQ(a.events.at(0).why.code(), Code::not_found);
}

TEST_F(WebRtcLink, LibdatachannelAnswersOurOffer) {
    expect_echoes("answer");
}

TEST_F(WebRtcLink, WeAnswerTheOfferOfLibdatachannel) {
    expect_echoes("offer");
}

}  // namespace
}  // namespace forkpoint::test
