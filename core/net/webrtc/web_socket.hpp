#pragma once

#include <libsoup/soup.h>

#include <filesystem>
#include <forkpoint/status.hpp>
#include <vector>

#include "core/net/webrtc/loop.hpp"

namespace forkpoint::webrtc {

/// Checks the certificates of wss:// against `ca_file`, or the system's if that is empty.
Result<Object<SoupSession>> open_web_session(const std::filesystem::path& ca_file);
bool is_web_socket_url(const std::string& url);

/// One attempt to talk to a server in text messages.
class WebSocket {
public:
    WebSocket(Loop& loop, SoupSession* session, const std::string& url);
    ~WebSocket();
    WebSocket(const WebSocket&) = delete;
    WebSocket& operator=(const WebSocket&) = delete;

    bool open() const;
    /// Why it could not be opened, or has closed. Empty until then.
    std::string failure() const;
    /// Does nothing unless it is open.
    void send(const std::string& text);
    std::vector<std::string> take_received();

private:
    struct Shared;
    std::shared_ptr<Shared> shared_;
};

}  // namespace forkpoint::webrtc
