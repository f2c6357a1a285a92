#pragma once

#include <forkpoint/transport.hpp>
#include <memory>

namespace forkpoint {

/// UDP over IPv4, through ENet. Addresses are "HOST:PORT". Nothing is encrypted.
class EnetTransport : public Transport {
public:
    /// Binds one socket for all links. Host "0.0.0.0" is every interface, and port 0 is any free port.
    static Result<std::unique_ptr<EnetTransport>> listen(const std::string& address);

    /// The port that was bound.
    virtual std::uint16_t port() const = 0;
};

}  // namespace forkpoint
