#pragma once

#include <cstdint>
#include <string>

namespace forkpoint::rig {

/// A UDP socket on loopback that speaks no protocol.
class BareSocket {
public:
    BareSocket();
    ~BareSocket();
    BareSocket(const BareSocket&) = delete;
    BareSocket& operator=(const BareSocket&) = delete;

    /// Empty if nothing has come.
    std::string receive(std::uint16_t& port) const;
    /// Whether all of it was sent.
    bool send(std::uint16_t port, std::string_view datagram) const;

    std::string address;

private:
    std::int64_t socket_ = 0;
};

}  // namespace forkpoint::rig
