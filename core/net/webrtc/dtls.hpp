#pragma once

#include <openssl/types.h>

#include <forkpoint/transport.hpp>
#include <functional>
#include <memory>

namespace forkpoint::webrtc {

/// A key and a self-signed certificate, made anew for each transport.
struct Identity {
    static Result<Identity> make();

    std::shared_ptr<SSL_CTX> context;
    /// As in a Description.
    std::string fingerprint;
};

/// DTLS 1.2 with one peer, who must show the certificate that its offer or answer named.
class Dtls {
public:
    using Sink = std::function<void(ByteView)>;

    /// `send` gets the datagrams for the peer, and `deliver` what the peer has sent, decrypted.
    Dtls(const Identity& identity, std::string their_fingerprint, bool active, Sink send, Sink deliver);
    Dtls(const Dtls&) = delete;
    Dtls& operator=(const Dtls&) = delete;

    void receive(ByteView datagram);
    /// Begins the handshake, and repeats what has been lost of it.
    void poll();
    void write(ByteView packet);
    void say_goodbye();

    bool secured() const;
    /// Set once the peer has said goodbye, in which case it is empty, or has been refused or has refused us.
    const std::optional<std::string>& end() const { return end_; }

private:
    void read();

    std::string their_fingerprint_;
    Sink send_;
    Sink deliver_;
    std::shared_ptr<SSL> ssl_;
    std::optional<std::string> end_;
};

}  // namespace forkpoint::webrtc
