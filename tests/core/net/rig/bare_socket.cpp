#include "tests/core/net/rig/bare_socket.hpp"

#include <enet/enet.h>

#include <algorithm>
#include <stdexcept>

namespace forkpoint::rig {
namespace {

ENetAddress on_loopback(std::uint16_t port) {
    return {ENET_HOST_TO_NET_32(0x7F000001), port};
}

ENetBuffer buffer_over(std::string& bytes) {
    ENetBuffer buffer{};
    buffer.data = bytes.data();
    buffer.dataLength = bytes.size();
    return buffer;
}

}  // namespace

BareSocket::BareSocket() {
    enet_initialize();
    const ENetSocket made = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    socket_ = static_cast<std::int64_t>(made);
    ENetAddress own = on_loopback(0);
    if (enet_socket_bind(made, &own) != 0 || enet_socket_get_address(made, &own) != 0)
        throw std::runtime_error("there is no socket on loopback");
    enet_socket_set_option(made, ENET_SOCKOPT_NONBLOCK, 1);
    address = "127.0.0.1:" + std::to_string(own.port);
}

BareSocket::~BareSocket() {
    enet_socket_destroy(static_cast<ENetSocket>(socket_));
    enet_deinitialize();
}

std::string BareSocket::receive(std::uint16_t& port) const {
    std::string datagram(4096, 0);
    ENetBuffer buffer = buffer_over(datagram);
    ENetAddress from{};
    datagram.resize(std::max(enet_socket_receive(static_cast<ENetSocket>(socket_), &from, &buffer, 1), 0));
    port = from.port;
    return datagram;
}

bool BareSocket::send(std::uint16_t port, std::string_view datagram) const {
    std::string copy(datagram);
    const ENetBuffer buffer = buffer_over(copy);
    const ENetAddress to = on_loopback(port);
    return enet_socket_send(static_cast<ENetSocket>(socket_), &to, &buffer, 1) == std::ssize(datagram);
}

}  // namespace forkpoint::rig
