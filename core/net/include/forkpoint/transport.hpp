#pragma once

#include <chrono>
#include <forkpoint/status.hpp>
#include <forkpoint/types.hpp>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

/// One connection of a transport. An id is never used twice.
using LinkId = std::uint64_t;

enum class Delivery : std::uint8_t {
    unreliable,  ///< May be lost, doubled or overtaken.
    reliable,    ///< Arrives once, in the order of the link's reliable messages.
};

struct TransportEvent {
    enum class Kind : std::uint8_t {
        connected,  ///< A link is ready, whichever side opened it.
        message,
        closed,  ///< The other side closed the link, or could not be reached.
    };
    Kind kind = Kind::message;
    LinkId link = 0;
    Bytes data;
    /// Why a link that connect() began has closed without opening, if the transport knows. `not_found` means that
    /// the peer has gone. Any other code means that it is there, and that trying again is of no use.
    Status why{};
};

/// Carries a mesh's messages. Implement it to play over Steam or a relay. Game thread only; only connect()
/// may block, to look up a name.
class Transport {
public:
    /// No message is longer. A transport may drop longer ones.
    static constexpr std::size_t max_message_bytes = 16384;

    virtual ~Transport() = default;

    /// Starts to open a link. A `connected` or a `closed` event follows.
    virtual Result<LinkId> connect(const std::string& address) = 0;
    /// Does nothing if the link is not open.
    virtual void send(LinkId link, ByteView message, Delivery delivery) = 0;
    /// Closes the link once its reliable messages have arrived. This side gets no further event for it.
    virtual void close(LinkId link) = 0;
    /// The next event, if there is one.
    virtual std::optional<TransportEvent> receive() = 0;
    /// Puts what send() has queued on the wire.
    virtual void flush() {}

    /// The address at which a third peer can connect() to the other end of the link.
    virtual std::string address_of(LinkId link) const = 0;
    /// How many bytes of reliable messages on the link are not yet known to have arrived. 0 once it is closed.
    virtual std::size_t backlog(LinkId link) const = 0;
    /// How long a link may take to open, if that is more than the 2 seconds that a mesh allows anyway.
    virtual std::chrono::microseconds longest_connect() const { return {}; }
    /// The mesh's only clock. It never goes back.
    virtual std::chrono::microseconds now() const {
        return std::chrono::duration_cast<std::chrono::microseconds>(
            std::chrono::steady_clock::now().time_since_epoch());
    }
};

/// Finds the addresses of peers who want to play together: a tracker, a lobby service.
class Rendezvous {
public:
    virtual ~Rendezvous() = default;

    /// Makes this peer known and looks for others, without blocking. Returns the addresses in an answer that has
    /// just come, which may be none and may include our own, or nothing if no answer has.
    virtual std::optional<std::vector<std::string>> poll(std::chrono::microseconds now) = 0;
    /// Why the last attempt brought no answer, if it is known.
    virtual Status status() const = 0;
    /// Whether peers are known to be there whom poll() has yet to name. Nobody opens a match meanwhile.
    virtual bool expects_more() const { return false; }
    /// A mesh begins to look for a match, and has heard none of the earlier answers: ask again without delay.
    virtual void restart() {}
};

}  // namespace forkpoint

#pragma pop_macro("Status")
