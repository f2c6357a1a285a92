#pragma once

#include <gio/gio.h>

#include "core/net/webrtc/base.hpp"

namespace forkpoint::webrtc {

template <class T>
using Object = Owned<T, g_object_unref>;
using Text = Owned<char, g_free>;

/// Where a call of GLib's leaves its error.
struct Error {
    Error() = default;
    ~Error() { g_clear_error(&held); }
    Error(const Error&) = delete;
    Error& operator=(const Error&) = delete;

    GError* held = nullptr;
};

/// The event loop of libnice and libsoup. It is apart from any that the game has, and runs only when asked to.
class Loop {
public:
    GMainContext* context() const { return context_.get(); }

    /// While the result lives, whatever those libraries start belongs to this loop.
    Owned<GMainContext, g_main_context_pop_thread_default> enter() const {
        g_main_context_push_thread_default(context());
        return Owned<GMainContext, g_main_context_pop_thread_default>(context());
    }

    /// Does what is ready, but no more than a frame has time for.
    void run() const {
        for (int turn = 0; turn < 64 && g_main_context_iteration(context(), FALSE); ++turn) continue;
    }

    /// How many of the libraries' calls have yet to call back. The loop should outlast them.
    int unfinished = 0;

private:
    Owned<GMainContext, g_main_context_unref> context_{g_main_context_new()};
};

}  // namespace forkpoint::webrtc
