#include "core/net/webrtc/dtls.hpp"

#include <fmt/format.h>
#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <forkpoint/detail/record.hpp>

#include "core/net/webrtc/base.hpp"

namespace forkpoint::webrtc {
namespace {

constexpr long handshake_mtu = 1200;
constexpr long a_day = 24L * 60 * 60;

std::string fingerprint_of(const X509* certificate) {
    std::array<unsigned char, 32> digest{};
    if (X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) != 1) return {};
    std::string text;
    for (const unsigned char byte : digest) text += fmt::format("{}{:02X}", text.empty() ? "" : ":", byte);
    return text;
}

std::string last_error() {
    const char* reason = ERR_reason_error_string(ERR_get_error());
    return reason ? reason : "no reason given";
}

/// Hands each write to the Sink that is the BIO's data. A memory BIO would run the datagrams together.
const BIO_METHOD* datagram_sink() {
    static const BIO_METHOD* const method = [] {
        BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "datagram sink");
        BIO_meth_set_write(made, [](BIO* bio, const char* data, int size) {
            (*static_cast<Dtls::Sink*>(BIO_get_data(bio)))(std::as_bytes(std::span(data, size)));
            return size;
        });
        BIO_meth_set_ctrl(made, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
        return made;
    }();
    return method;
}

/// In place of the check of a chain. The connection's data is the fingerprint that is expected.
int check_fingerprint(X509_STORE_CTX* store, void* /*unused*/) {
    const auto* ssl = static_cast<SSL*>(X509_STORE_CTX_get_ex_data(store, SSL_get_ex_data_X509_STORE_CTX_idx()));
    if (fingerprint_of(X509_STORE_CTX_get0_cert(store)) == *static_cast<std::string*>(SSL_get_app_data(ssl))) return 1;
    X509_STORE_CTX_set_error(store, X509_V_ERR_CERT_REJECTED);
    return 0;
}

}  // namespace

Result<Identity> Identity::make() {
    const Owned<EVP_PKEY, EVP_PKEY_free> key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"));
    const Owned<X509, X509_free> owner(X509_new());
    const std::shared_ptr<SSL_CTX> context(SSL_CTX_new(DTLS_method()), SSL_CTX_free);
    X509* certificate = owner.get();
    const auto* name = reinterpret_cast<const unsigned char*>("WebRTC");
    const bool made =
        key && certificate && context &&
        ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), detail::new_track_id()) &&
        X509_gmtime_adj(X509_getm_notBefore(certificate), -a_day) &&
        X509_gmtime_adj(X509_getm_notAfter(certificate), 30 * a_day) &&
        X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC, name, -1, -1, 0) &&
        X509_set_issuer_name(certificate, X509_get_subject_name(certificate)) &&
        X509_set_pubkey(certificate, key.get()) && X509_sign(certificate, key.get(), EVP_sha256()) &&
        SSL_CTX_use_certificate(context.get(), certificate) && SSL_CTX_use_PrivateKey(context.get(), key.get()) &&
        SSL_CTX_set_min_proto_version(context.get(), DTLS1_2_VERSION) &&
        SSL_CTX_set_cipher_list(context.get(), "ECDHE+AESGCM:ECDHE+CHACHA20");
    if (!made) return Status(Code::unsupported, "OpenSSL cannot make a certificate: " + last_error());
    SSL_CTX_set_options(context.get(), SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    // A resumed session would show no certificate.
    SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
    SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
    SSL_CTX_set_cert_verify_callback(context.get(), check_fingerprint, nullptr);
    return Identity{context, fingerprint_of(certificate)};
}

Dtls::Dtls(const Identity& identity, std::string their_fingerprint, bool active, Sink send, Sink deliver)
    : their_fingerprint_(std::move(their_fingerprint)),
      send_(std::move(send)),
      deliver_(std::move(deliver)),
      ssl_(SSL_new(identity.context.get()), SSL_free) {
    BIO* out = BIO_new(datagram_sink());
    BIO_set_data(out, &send_);
    BIO_set_init(out, 1);
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), out);
    SSL_set_app_data(ssl_.get(), &their_fingerprint_);
    SSL_set_mtu(ssl_.get(), handshake_mtu);
    DTLS_set_timer_cb(ssl_.get(), [](SSL*, unsigned last_us) { return std::clamp(2 * last_us, 250'000U, 2'000'000U); });
    active ? SSL_set_connect_state(ssl_.get()) : SSL_set_accept_state(ssl_.get());
}

void Dtls::receive(ByteView datagram) {
    if (end_) return;
    BIO_write(SSL_get_rbio(ssl_.get()), datagram.data(), static_cast<int>(datagram.size()));
    read();
    BIO_reset(SSL_get_rbio(ssl_.get()));
}

void Dtls::poll() {
    if (end_ || secured()) return;
    DTLSv1_handle_timeout(ssl_.get());
    read();
}

void Dtls::read() {
    std::array<std::byte, SSL3_RT_MAX_PLAIN_LENGTH> packet;
    ERR_clear_error();
    int size = 0;
    while ((size = SSL_read(ssl_.get(), packet.data(), packet.size())) > 0) deliver_(std::span(packet).first(size));
    const int error = SSL_get_error(ssl_.get(), size);
    if (error == SSL_ERROR_WANT_READ) return;
    if (error == SSL_ERROR_ZERO_RETURN) {
        end_.emplace();
    } else if (SSL_get_verify_result(ssl_.get()) != X509_V_OK) {
        end_ = "its certificate does not have the fingerprint that it announced";
    } else {
        end_ = "the DTLS handshake failed: " + last_error();
    }
    ERR_clear_error();
}

void Dtls::write(ByteView packet) {
    if (!end_ && secured()) SSL_write(ssl_.get(), packet.data(), static_cast<int>(packet.size()));
}

void Dtls::say_goodbye() {
    if (end_ || !secured()) return;
    // Nothing acknowledges it, and a peer that misses it has to wait for a timeout.
    send_ = [once = std::move(send_)](ByteView datagram) {
        for (int copy = 0; copy < 3; ++copy) once(datagram);
    };
    SSL_shutdown(ssl_.get());
}

bool Dtls::secured() const {
    return SSL_is_init_finished(ssl_.get()) != 0;
}

}  // namespace forkpoint::webrtc
