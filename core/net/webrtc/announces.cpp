#include "core/net/webrtc/announces.hpp"

#include "core/net/webrtc/json_members.hpp"
#include "core/net/webrtc/notes.hpp"

namespace forkpoint::webrtc {
namespace {

/// A tracker gives each offer to another peer, and aquatic takes no more than these.
constexpr int offers_per_announce = 10;

std::string announce(const Announcer& self, nlohmann::json message) {
    // Two peers with nothing left to fetch might not be introduced.
    message.update({{"action", "announce"},
                    {"info_hash", self.info_hash},
                    {"peer_id", self.peer},
                    {"left", 1},
                    {"uploaded", 0},
                    {"downloaded", 0}});
    return message.dump();
}

}  // namespace

std::string Announcer::keep_alive() const {
    return announce(*this, {{"numwant", 0}});
}

std::string Announcer::to_all(const std::string& text) const {
    nlohmann::json offers;
    for (int i = 0; i < offers_per_announce; ++i) {
        offers.push_back({{"offer_id", new_id()}, {"offer", {{"type", "offer"}, {"sdp", text}}}});
    }
    return announce(*this, {{"numwant", offers_per_announce}, {"offers", std::move(offers)}});
}

std::string Announcer::in_reply(const std::string& to, const std::string& offer_id, const std::string& text) const {
    return announce(*this,
                    {{"to_peer_id", to}, {"offer_id", offer_id}, {"answer", {{"type", "answer"}, {"sdp", text}}}});
}

std::optional<TrackerNews> read_tracker_news(std::string_view json) {
    using Kind = TrackerNews::Kind;
    const nlohmann::json message = parse_json(json);
    if (message.contains("failure reason")) {
        return TrackerNews{.kind = Kind::refusal, .text = text_member(message, "failure reason")};
    }
    if (text_member(message, "action") != "announce") return std::nullopt;
    for (const auto& [name, kind] : {std::pair("offer", Kind::offer), std::pair("answer", Kind::answer)}) {
        if (!message.contains(name)) continue;
        TrackerNews news{.kind = kind,
                         .text = text_member(member(message, name), "sdp"),
                         .from = text_member(message, "peer_id"),
                         .offer_id = text_member(message, "offer_id")};
        return is_id(news.from) ? std::optional(std::move(news)) : std::nullopt;
    }
    return TrackerNews{
        .others =
            std::max<std::uint64_t>(count_member(message, "complete") + count_member(message, "incomplete"), 1) - 1,
        .interval = count_member(message, "interval")};
}

}  // namespace forkpoint::webrtc
