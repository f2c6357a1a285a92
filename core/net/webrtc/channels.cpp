#include "core/net/webrtc/channels.hpp"

#include <arpa/inet.h>
#include <usrsctp.h>

#include <array>
#include <cerrno>
#include <map>
#include <mutex>
#include <utility>

#include "core/net/webrtc/description.hpp"

namespace forkpoint::webrtc {
namespace {

// What a message holds (RFC 8831). An empty one travels as a byte that is not part of it.
constexpr std::uint32_t ppid_text = 51;
constexpr std::uint32_t ppid_binary = 53;
constexpr std::uint32_t ppid_empty_text = 56;
constexpr std::uint32_t ppid_empty_binary = 57;

/// With DTLS, TURN and IPv6 around it, a packet stays within the 1280 bytes that every path carries.
constexpr std::uint32_t sctp_mtu = 1120;

/// SCTP_GET_SNDBUF_USE and its struct, which usrsctp answers but leaves out of its header.
constexpr int buffer_use_option = 0x1101;
struct BufferUse {
    sctp_assoc_t association = 0;
    std::uint32_t send = 0;
    std::uint32_t receive = 0;
};

/// usrsctp is one for the process, and a call for one association may run the timers of all. So each call is made
/// under one lock, and packets wait here for the thread that owns their link.
struct SctpStack {
    static SctpStack& get() {
        static auto* const stack = new SctpStack;  // A transport may outlive the statics.
        return *stack;
    }
    static std::unique_lock<std::mutex> lock() { return std::unique_lock(get().mutex); }

    SctpStack() {
        const auto on_packet = [](void* address, void* data, std::size_t size, std::uint8_t, std::uint8_t) {
            const auto found = get().packets.find(address);
            const auto* bytes = static_cast<const std::byte*>(data);
            if (found != get().packets.end()) found->second.emplace_back(bytes, bytes + size);
            return 0;
        };
        usrsctp_init_nothreads(0, on_packet, nullptr);
        usrsctp_sysctl_set_sctp_initial_cwnd(10);
        usrsctp_sysctl_set_sctp_max_burst_default(10);
        usrsctp_sysctl_set_sctp_ecn_enable(0);
        usrsctp_sysctl_set_sctp_asconf_enable(0);
        usrsctp_sysctl_set_sctp_auth_enable(0);
    }

    void run_timers() {
        const auto passed =
            std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - timers_run);
        timers_run += passed;
        if (passed.count() > 0) usrsctp_handle_timers(static_cast<std::uint32_t>(passed.count()));
    }

    std::mutex mutex;
    std::map<const void*, std::vector<Bytes>> packets;
    std::chrono::steady_clock::time_point timers_run = std::chrono::steady_clock::now();
};

template <class T>
void set_option(struct socket* socket, int name, const T& value, int level = IPPROTO_SCTP) {
    usrsctp_setsockopt(socket, level, name, &value, sizeof value);
}

template <class T>
T get_option(struct socket* socket, int name) {
    T value{};
    socklen_t size = sizeof value;
    return socket && usrsctp_getsockopt(socket, IPPROTO_SCTP, name, &value, &size) == 0 ? value : T{};
}

void tune(struct socket* socket) {
    constexpr std::uint16_t for_ever = 0xffff;  // The mesh decides when a peer is gone.
    usrsctp_set_non_blocking(socket, 1);
    set_option(socket, SO_LINGER, linger{1, 0}, SOL_SOCKET);
    set_option(socket, SCTP_NODELAY, 1);
    set_option(socket, SCTP_RECVRCVINFO, 1);
    set_option(socket, SCTP_FRAGMENT_INTERLEAVE, 0);
    set_option(socket, SCTP_INITMSG, sctp_initmsg{16, 16, for_ever, 1000});
    set_option(socket, SCTP_ASSOCINFO, sctp_assocparams{.sasoc_asocmaxrxt = for_ever});
    // Inputs wait behind whatever was lost, so the usual timeouts of 1 to 60 seconds would stall the game.
    set_option(socket, SCTP_RTOINFO, sctp_rtoinfo{.srto_initial = 300, .srto_max = 1000, .srto_min = 100});
    set_option(socket, SCTP_DELAYED_SACK, sctp_sack_info{.sack_delay = 20, .sack_freq = 2});
    set_option(socket, SCTP_PEER_ADDR_PARAMS,
               sctp_paddrparams{.spp_pathmtu = sctp_mtu, .spp_flags = SPP_PMTUD_DISABLE, .spp_pathmaxrxt = for_ever});
}

}  // namespace

Channels::Channels(std::uint16_t their_port) {
    const auto lock = SctpStack::lock();
    SctpStack::get().run_timers();
    SctpStack::get().packets[this];
    usrsctp_register_address(this);
    socket_ = usrsctp_socket(AF_CONN, SOCK_STREAM, IPPROTO_SCTP, nullptr, nullptr, 0, nullptr);
    ended_ = !socket_;
    if (ended_) return;
    tune(socket_);
    sockaddr_conn address{.sconn_family = AF_CONN, .sconn_port = htons(own_sctp_port), .sconn_addr = this};
    ended_ = usrsctp_bind(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0;
    address.sconn_port = htons(their_port);
    ended_ |=
        usrsctp_connect(socket_, reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 && errno != EINPROGRESS;
}

Channels::~Channels() {
    const auto lock = SctpStack::lock();
    if (socket_) usrsctp_close(socket_);
    usrsctp_deregister_address(this);
    SctpStack::get().packets.erase(this);
}

void Channels::receive_packet(ByteView packet) {
    const auto lock = SctpStack::lock();
    usrsctp_conninput(this, packet.data(), packet.size(), 0);
}

std::vector<Bytes> Channels::take_packets() {
    const auto lock = SctpStack::lock();
    return std::exchange(SctpStack::get().packets[this], {});
}

void Channels::poll() {
    const auto lock = SctpStack::lock();
    SctpStack::get().run_timers();
    for (; !unsent_.empty() && hand_over(unsent_.front(), Delivery::reliable); unsent_.pop_front()) {
        unsent_bytes_ -= unsent_.front().size();
    }
}

bool Channels::established() const {
    const auto lock = SctpStack::lock();
    return get_option<sctp_status>(socket_, SCTP_STATUS).sstat_state == SCTP_ESTABLISHED;
}

void Channels::send(ByteView message, Delivery delivery) {
    const auto lock = SctpStack::lock();
    if (delivery == Delivery::unreliable) {
        hand_over(message, delivery);
    } else if (!unsent_.empty() || !hand_over(message, delivery)) {
        unsent_bytes_ += unsent_.emplace_back(message.begin(), message.end()).size();
    }
}

bool Channels::hand_over(ByteView message, Delivery delivery) {
    sctp_sendv_spa how{.sendv_flags = SCTP_SEND_SNDINFO_VALID};
    how.sendv_sndinfo.snd_ppid = htonl(message.empty() ? ppid_empty_binary : ppid_binary);
    if (delivery == Delivery::unreliable) {
        how.sendv_flags |= SCTP_SEND_PRINFO_VALID;
        how.sendv_sndinfo.snd_sid = 1;
        how.sendv_sndinfo.snd_flags = SCTP_UNORDERED;
        how.sendv_prinfo = {SCTP_PR_SCTP_RTX, 0};
    }
    const std::array<std::byte, 1> filler{};
    if (message.empty()) message = filler;
    return usrsctp_sendv(socket_, message.data(), message.size(), nullptr, 0, &how, sizeof how, SCTP_SENDV_SPA, 0) >= 0;
}

std::optional<Bytes> Channels::receive() {
    const auto lock = SctpStack::lock();
    while (!ended_) {
        std::array<std::byte, Transport::max_message_bytes> piece;
        sctp_rcvinfo info{};
        socklen_t info_size = sizeof info;
        unsigned info_kind = 0;
        int flags = 0;
        const ssize_t size =
            usrsctp_recvv(socket_, piece.data(), piece.size(), nullptr, nullptr, &info, &info_size, &info_kind, &flags);
        if (size <= 0) {
            ended_ = size == 0 || errno != EWOULDBLOCK;
            break;
        }
        if (arriving_.size() <= Transport::max_message_bytes) {
            arriving_.insert(arriving_.end(), piece.begin(), piece.begin() + size);
        }
        if ((flags & MSG_EOR) == 0) continue;
        Bytes message = std::exchange(arriving_, {});
        const std::uint32_t kind = ntohl(info.rcv_ppid);
        if (kind == ppid_empty_binary || kind == ppid_empty_text) return Bytes();
        if ((kind == ppid_binary || kind == ppid_text) && message.size() <= Transport::max_message_bytes)
            return message;
    }
    return std::nullopt;
}

std::size_t Channels::backlog() const {
    const auto lock = SctpStack::lock();
    return unsent_bytes_ + get_option<BufferUse>(socket_, buffer_use_option).send;
}

}  // namespace forkpoint::webrtc
