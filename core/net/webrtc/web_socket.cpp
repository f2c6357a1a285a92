#include "core/net/webrtc/web_socket.hpp"

#include <fmt/format.h>

#include <utility>

namespace forkpoint::webrtc {
namespace {

constexpr std::size_t max_waiting_texts = 256;
constexpr guint ping_seconds = 20;

}  // namespace

Result<Object<SoupSession>> open_web_session(const std::filesystem::path& ca_file) {
    // To look for a proxy can mean to ask the network, and a game's packets could not go through one.
    Object<SoupSession> session(soup_session_new_with_options("proxy-resolver", nullptr, nullptr));
    if (ca_file.empty()) return session;
    std::error_code missing;
    const std::filesystem::path file = std::filesystem::canonical(ca_file, missing);
    Error error;
    const Object<GTlsCertificate> first(missing ? nullptr : g_tls_certificate_new_from_file(file.c_str(), &error.held));
    const Object<GTlsDatabase> trusted(first ? g_tls_file_database_new(file.c_str(), &error.held) : nullptr);
    if (!trusted) {
        return Status(Code::invalid_argument, fmt::format("cannot read the certificates in {}: {}", ca_file.string(),
                                                          missing ? missing.message() : error.held->message));
    }
    soup_session_set_tls_database(session.get(), trusted.get());
    return session;
}

bool is_web_socket_url(const std::string& url) {
    return (url.starts_with("ws://") || url.starts_with("wss://")) &&
           Object<SoupMessage>(soup_message_new(SOUP_METHOD_GET, url.c_str()));
}

/// The call that connects holds it too, since that calls back even after it is cancelled.
struct WebSocket::Shared {
    static void on_connected(GObject* session, GAsyncResult* result, gpointer data) {
        const std::unique_ptr<std::shared_ptr<Shared>> held(static_cast<std::shared_ptr<Shared>*>(data));
        Shared& self = **held;
        --self.loop.unfinished;
        Error error;
        self.socket.reset(soup_session_websocket_connect_finish(SOUP_SESSION(session), result, &error.held));
        if (!self.socket) {
            self.failure = error.held->message;
            return;
        }
        soup_websocket_connection_set_keepalive_interval(self.socket.get(), ping_seconds);
        g_signal_connect(self.socket.get(), "message", G_CALLBACK(on_message), &self);
    }

    static void on_message(SoupWebsocketConnection* /*socket*/, gint /*type*/, GBytes* message, gpointer data) {
        std::vector<std::string>& received = static_cast<Shared*>(data)->received;
        gsize size = 0;
        const auto* text = static_cast<const char*>(g_bytes_get_data(message, &size));
        if (size > 0 && received.size() < max_waiting_texts) received.emplace_back(text, size);
    }

    Loop& loop;
    Object<GCancellable> cancellable{g_cancellable_new()};
    std::string failure;
    std::vector<std::string> received;
    Object<SoupWebsocketConnection> socket;
};

WebSocket::WebSocket(Loop& loop, SoupSession* session, const std::string& url)
    : shared_(std::make_shared<Shared>(Shared{loop})) {
    const Object<SoupMessage> request(soup_message_new(SOUP_METHOD_GET, url.c_str()));
    // A redirect could lead from wss:// to ws://, or to a host that nobody has named.
    soup_message_add_flags(request.get(), SOUP_MESSAGE_NO_REDIRECT);
    ++loop.unfinished;
    soup_session_websocket_connect_async(session, request.get(), nullptr, nullptr, G_PRIORITY_DEFAULT,
                                         shared_->cancellable.get(), Shared::on_connected,
                                         new std::shared_ptr(shared_));
}

WebSocket::~WebSocket() {
    g_cancellable_cancel(shared_->cancellable.get());
}

bool WebSocket::open() const {
    return shared_->socket && soup_websocket_connection_get_state(shared_->socket.get()) == SOUP_WEBSOCKET_STATE_OPEN;
}

std::string WebSocket::failure() const {
    return shared_->socket && !open() ? "it closed the connection" : shared_->failure;
}

void WebSocket::send(const std::string& text) {
    if (open()) soup_websocket_connection_send_text(shared_->socket.get(), text.c_str());
}

std::vector<std::string> WebSocket::take_received() {
    return std::exchange(shared_->received, {});
}

}  // namespace forkpoint::webrtc
