#include "core/net/transport/enet_address.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>

namespace forkpoint::net {

Result<ENetAddress> resolve(std::string_view address) {
    static const bool started = enet_initialize() == 0;
    if (!started) return Status(Code::io, "the system's sockets could not be started");

    ENetAddress resolved{};
    const std::size_t colon = address.rfind(':');
    const std::string_view port = colon == std::string_view::npos ? "" : address.substr(colon + 1);
    const auto [end, error] = std::from_chars(port.data(), port.data() + port.size(), resolved.port);
    if (colon == 0 || error != std::errc() || end != port.data() + port.size()) {
        return Status(Code::invalid_argument,
                      fmt::format("\"{}\" is not an address; write HOST:PORT, with a port up to 65535", address));
    }
    const std::string host(address.substr(0, colon));
    if (host.find(':') != std::string::npos) {
        return Status(Code::invalid_argument, fmt::format("\"{}\": write HOST:PORT; only IPv4 is supported", address));
    }
    if (enet_address_set_host(&resolved, host.c_str()) != 0) {
        return Status(Code::not_found, fmt::format("there is no IPv4 host named \"{}\"", host));
    }
    return resolved;
}

std::string address_text(const ENetAddress& address) {
    std::array<char, 64> host{};
    enet_address_get_host_ip(&address, host.data(), host.size());
    return fmt::format("{}:{}", host.data(), address.port);
}

}  // namespace forkpoint::net
