#include "core/net/webrtc/ice_settings.hpp"

#include <fmt/format.h>
#include <nice/agent.h>

#include "core/net/webrtc/loop.hpp"

namespace forkpoint::webrtc {
namespace {

constexpr std::uint16_t usual_stun_port = 3478;

/// The scheme may be left out, or followed by slashes.
std::optional<Server> parse_server(std::string_view text, const std::string& scheme) {
    if (text.starts_with(scheme + ':')) text.remove_prefix(scheme.size() + 1);
    if (text.starts_with("//")) text.remove_prefix(2);
    const std::string url = fmt::format("{}://{}", scheme, text);
    const Owned<GUri, g_uri_unref> owner(g_uri_parse(url.c_str(), G_URI_FLAGS_HAS_PASSWORD, nullptr));
    GUri* uri = owner.get();
    if (!uri) return std::nullopt;
    const auto part = [&](auto get) { return std::string(get(uri) ? get(uri) : ""); };
    const std::string query = part(g_uri_get_query);
    const int port = g_uri_get_port(uri);
    const Server server{part(g_uri_get_host), port < 0 ? usual_stun_port : static_cast<std::uint16_t>(port),
                        part(g_uri_get_user), part(g_uri_get_password), query == "transport=tcp"};
    const bool plain = (query.empty() || query == "transport=udp" || server.tcp) && part(g_uri_get_path).size() <= 1;
    return plain && !server.host.empty() && port != 0 ? std::optional(server) : std::nullopt;
}

Status look_up(const Server& server, const char* kind) {
    Error error;
    const Object<GResolver> resolver(g_resolver_get_default());
    g_resolver_free_addresses(g_resolver_lookup_by_name(resolver.get(), server.host.c_str(), nullptr, &error.held));
    if (!error.held) return {};
    return {Code::not_found, fmt::format("{}: cannot look up the server \"{}\"; check its name", kind, server.host)};
}

Result<Server> stun_server(const std::string& text) {
    const std::optional<Server> server = parse_server(text, "stun");
    if (!server || server->tcp || !server->user.empty()) {
        return Status(Code::invalid_argument, "STUN: write the server as HOST:PORT, with an IPv6 address in brackets");
    }
    if (Status found = look_up(*server, "STUN"); !found) return found;
    return *server;
}

// No message quotes the URL, which holds a password.
Result<Server> turn_server(const std::string& text) {
    if (text.starts_with("turns:")) {
        return Status(Code::unsupported,
                      "TURN: turns: is not supported; use turn: with ?transport=tcp, since what is "
                      "relayed is encrypted anyway");
    }
    const std::optional<Server> server = parse_server(text, "turn");
    if (!server || server->user.empty() || server->password.empty()) {
        return Status(
            Code::invalid_argument,
            "TURN: write the server as turn:USER:PASSWORD@HOST:PORT, then ?transport=tcp or nothing, with any "
            "':', '@', '/', '?', '#' or '%' of the user or the password as %XX");
    }
    if (Status found = look_up(*server, "TURN"); !found) return found;
    return *server;
}

bool is_own_address(const std::string& address) {
    const Object<GSocketAddress> local(g_inet_socket_address_new_from_string(address.c_str(), 0));
    if (!local || g_inet_address_get_is_any(g_inet_socket_address_get_address(G_INET_SOCKET_ADDRESS(local.get())))) {
        return false;
    }
    const Object<GSocket> socket(
        g_socket_new(g_socket_address_get_family(local.get()), G_SOCKET_TYPE_DATAGRAM, G_SOCKET_PROTOCOL_UDP, nullptr));
    return socket && g_socket_bind(socket.get(), local.get(), FALSE, nullptr);
}

}  // namespace

std::string Server::name() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Result<IceSettings> ice_settings_of(const WebRtcOptions& options) {
    for (const std::string& address : options.local_addresses) {
        if (is_own_address(address)) continue;
        return Status(Code::invalid_argument, fmt::format("\"{}\" is not one of this machine's IP addresses", address));
    }
    if (options.turn.size() > NICE_CANDIDATE_MAX_TURN_SERVERS) {
        return Status(Code::limit, fmt::format("TURN: give at most {} servers", NICE_CANDIDATE_MAX_TURN_SERVERS));
    }
    IceSettings settings{options.local_addresses};
    if (!options.stun.empty()) {
        const Result<Server> server = stun_server(options.stun);
        if (!server) return server.status();
        settings.stun = *server;
    }
    for (const std::string& url : options.turn) {
        const Result<Server> server = turn_server(url);
        if (!server) return server.status();
        settings.turn.push_back(*server);
    }
    return settings;
}

}  // namespace forkpoint::webrtc
