#include "core/net/webrtc/ice.hpp"

#include <fmt/format.h>
#include <nice/interfaces.h>

namespace forkpoint::webrtc {
namespace {

constexpr guint component = 1;
constexpr std::size_t max_waiting_datagrams = 1024;
constexpr Time stun_head_start = std::chrono::milliseconds(300);
/// Once each kind of server has answered, for the other interfaces. One with no way out would never finish.
constexpr Time stragglers_time = std::chrono::milliseconds(200);

void free_candidates(GSList* list) {
    g_slist_free_full(list, [](gpointer candidate) { nice_candidate_free(static_cast<NiceCandidate*>(candidate)); });
}
using Candidates = Owned<GSList, free_candidates>;

/// The ways in which a peer can be reached.
struct Reach {
    explicit Reach(const Candidates& candidates) {
        for (const GSList* item = candidates.get(); item; item = item->next) {
            const auto& candidate = *static_cast<const NiceCandidate*>(item->data);
            const bool public_host = candidate.type == NICE_CANDIDATE_TYPE_HOST &&
                                     nice_address_ip_version(&candidate.addr) == 4 &&
                                     !nice_address_is_private(&candidate.addr);
            outside |= public_host || candidate.type == NICE_CANDIDATE_TYPE_SERVER_REFLEXIVE;
            relay |= candidate.type == NICE_CANDIDATE_TYPE_RELAYED;
        }
    }

    bool outside = false;
    bool relay = false;
};

std::vector<std::string> addresses_of_interfaces() {
    std::vector<std::string> addresses;
    GList* list = nice_interfaces_get_local_ips(FALSE);
    for (const GList* item = list; item; item = item->next) addresses.emplace_back(static_cast<char*>(item->data));
    g_list_free_full(list, g_free);
    // With no network, the peers on this machine can still play.
    if (addresses.empty()) addresses.emplace_back("127.0.0.1");
    return addresses;
}

}  // namespace

Ice::Ice(Loop& loop, const IceSettings& settings, bool offering, Time now)
    : loop_(loop),
      settings_(settings),
      agent_(nice_agent_new(loop.context(), NICE_COMPATIBILITY_RFC5245)),
      relays_due_(settings.turn.empty() ? std::nullopt : std::optional(now + stun_head_start)),
      gathering_ends_(now + longest_gathering) {
    // By default libnice would open ports on the router, and give up on a check before a slow tracker has delivered.
    g_object_set(agent_, "upnp", FALSE, "ice-tcp", FALSE, "controlling-mode", gboolean{offering},
                 "stun-initial-timeout", 200U, "stun-max-retransmissions", 7U, nullptr);
    if (settings.stun) {
        g_object_set(agent_, "stun-server", settings.stun->host.c_str(), "stun-server-port", guint{settings.stun->port},
                     nullptr);
    }
    for (const auto& text : settings.local_addresses.empty() ? addresses_of_interfaces() : settings.local_addresses) {
        NiceAddress address{};
        if (nice_address_set_from_string(&address, text.c_str())) nice_agent_add_local_address(agent_, &address);
    }
    stream_ = nice_agent_add_stream(agent_, 1);
    const auto on_datagram = [](NiceAgent*, guint, guint, guint size, gchar* data, gpointer self) {
        std::vector<Bytes>& received = static_cast<Ice*>(self)->received_;
        const ByteView datagram = std::as_bytes(std::span(data, size));
        if (received.size() < max_waiting_datagrams) received.emplace_back(datagram.begin(), datagram.end());
    };
    nice_agent_attach_recv(agent_, stream_, component, loop.context(), on_datagram, this);
    const auto on_gathered = +[](NiceAgent*, guint, gpointer self) { static_cast<Ice*>(self)->all_answered_ = true; };
    g_signal_connect(agent_, "candidate-gathering-done", G_CALLBACK(on_gathered), this);
    if (!nice_agent_gather_candidates(agent_, stream_)) all_answered_ = true;
}

Ice::~Ice() {
    g_signal_handlers_disconnect_by_data(agent_, this);
    // The relay's answer comes on the same sockets, so they are still read.
    const auto ignore = [](NiceAgent*, guint, guint, guint, gchar*, gpointer) {};
    nice_agent_attach_recv(agent_, stream_, component, loop_.context(), ignore, nullptr);
    ++loop_.unfinished;
    const auto on_closed = [](GObject* agent, GAsyncResult*, gpointer loop) {
        --static_cast<Loop*>(loop)->unfinished;
        g_object_unref(agent);
    };
    nice_agent_close_async(agent_, on_closed, &loop_);
}

bool Ice::gathered(Time now) {
    const Reach own(Candidates(nice_agent_get_local_candidates(agent_, stream_, component)));
    // libnice 0.1.21 loses a STUN server's answer if a TURN server was asked first, so a relay that is down would
    // take the direct route with it.
    if (relays_due_ && (own.outside || all_answered_ || now >= *relays_due_)) {
        relays_due_.reset();
        all_answered_ = false;
        for (const Server& relay : settings_.turn) {
            nice_agent_set_relay_info(agent_, stream_, component, relay.host.c_str(), relay.port, relay.user.c_str(),
                                      relay.password.c_str(),
                                      relay.tcp ? NICE_RELAY_TYPE_TURN_TCP : NICE_RELAY_TYPE_TURN_UDP);
        }
    }
    if ((own.outside || !settings_.stun) && (own.relay || settings_.turn.empty())) {
        gathering_ends_ = std::min(gathering_ends_, now + stragglers_time);
    }
    return all_answered_ || now >= gathering_ends_;
}

Description Ice::describe() const {
    gchar* ufrag = nullptr;
    gchar* password = nullptr;
    nice_agent_get_local_credentials(agent_, stream_, &ufrag, &password);
    Description description{Text(ufrag).get(), Text(password).get()};
    const Candidates candidates(nice_agent_get_local_candidates(agent_, stream_, component));
    for (const GSList* item = candidates.get(); item; item = item->next) {
        const Text line(nice_agent_generate_local_candidate_sdp(agent_, static_cast<NiceCandidate*>(item->data)));
        description.candidates.emplace_back(line.get());
    }
    return description;
}

void Ice::meet(const Description& theirs) {
    nice_agent_set_remote_credentials(agent_, stream_, theirs.ufrag.c_str(), theirs.password.c_str());
    Candidates candidates;
    for (const std::string& line : theirs.candidates) {
        // It takes no names, so a browser's mDNS candidates cause no query.
        NiceCandidate* candidate = nice_agent_parse_remote_candidate_sdp(agent_, stream_, line.c_str());
        if (candidate) candidates.reset(g_slist_append(candidates.release(), candidate));
    }
    if (candidates) nice_agent_set_remote_candidates(agent_, stream_, component, candidates.get());
}

bool Ice::connected() const {
    const NiceComponentState state = nice_agent_get_component_state(agent_, stream_, component);
    return state == NICE_COMPONENT_STATE_CONNECTED || state == NICE_COMPONENT_STATE_READY;
}

void Ice::send(ByteView datagram) {
    nice_agent_send(agent_, stream_, component, static_cast<guint>(datagram.size()),
                    reinterpret_cast<const gchar*>(datagram.data()));
}

std::string Ice::why_no_route() const {
    const Reach own(Candidates(nice_agent_get_local_candidates(agent_, stream_, component)));
    const Reach theirs(Candidates(nice_agent_get_remote_candidates(agent_, stream_, component)));
    if (!settings_.turn.empty() && !own.relay) {
        return fmt::format("the TURN server at {} gave no relay; check its address, the user and the password",
                           settings_.turn.front().name());
    }
    if (own.relay) return "not even the relay got through; give the other peer a TURN server too, with ?transport=tcp";
    if (settings_.stun && !own.outside) {
        return fmt::format(
            "the STUN server at {} gave no public address; check its address, and that the firewall lets "
            "UDP out",
            settings_.stun->name());
    }
    if (!own.outside) return "this peer knows only its local addresses; give it a STUN server";
    if (!theirs.outside) return "that peer knows only its local addresses; give it a STUN server that answers";
    return "a NAT or a firewall lets no packet through, though STUN worked; give a TURN server";
}

}  // namespace forkpoint::webrtc
