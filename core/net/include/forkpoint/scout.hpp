#pragma once

#include <forkpoint/mesh.hpp>
#include <forkpoint/session_base.hpp>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

/// Learns a match's level, seed and rules, so that a joiner can build its session to fit. Game thread only.
///
///     Scout scout(transport, own_session_options, mesh_options);
///     scout.ask(address);
///     while (!scout.poll()) draw_the_menu();
///     if (scout.status()) start_level(scout.options());   // then a Mesh joins, on the same transport
class Scout {
public:
    /// `own` is what this peer plays if it finds the room empty. Of `options`, the room key, the timeouts and the
    /// local options count. The transport must outlive the scout.
    Scout(Transport& transport, SessionOptions own, const MeshOptions& options = {});
    ~Scout();
    Scout(const Scout&) = delete;
    Scout& operator=(const Scout&) = delete;

    /// Asks the peer at this address, until it is in a match. Call it again to try several addresses.
    void ask(const std::string& address);
    /// Asks the peers that `rendezvous` finds. Scouts who meet in a room with no match settle on the options of one.
    void ask(Rendezvous& rendezvous);

    /// Sends and receives. True once the search is over, from when on the scout leaves the transport alone.
    bool poll();

    /// Why the search has failed. Otherwise success.
    const Status& status() const;
    /// `own`, with the match's seed, tick rate and `setup.options`. Local options and `setup.content` stay our own.
    const SessionOptions& options() const;

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
