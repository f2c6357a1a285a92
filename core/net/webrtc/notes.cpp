#include "core/net/webrtc/notes.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>

#include <algorithm>
#include <forkpoint/detail/record.hpp>

#include "core/net/webrtc/json_members.hpp"
#include "core/net/webrtc/loop.hpp"

namespace forkpoint::webrtc {
namespace {

constexpr std::string_view note_prefix = "fp1.";
constexpr std::size_t nonce_bytes = 12;
constexpr std::size_t tag_bytes = 16;
/// In the order of Note::Kind.
constexpr std::array<std::string_view, 5> kind_names{"", "call", "here", "offer", "answer"};

const unsigned char* octets(std::string_view text) {
    return reinterpret_cast<const unsigned char*>(text.data());
}

bool stretch(const std::string& secret, const std::string& salt, SealKey& out) {
    constexpr std::uint64_t cost = 32768;
    constexpr std::uint64_t most_memory = std::uint64_t{64} << 20;
    return EVP_PBE_scrypt(secret.data(), secret.size(), octets(salt), salt.size(), cost, 8, 1, most_memory, out.data(),
                          out.size()) == 1;
}

/// AES-256-GCM in place. `box` is the nonce, the text and the tag.
bool crypt_box(const SealKey& key, std::string_view header, std::string& box, bool sealing) {
    const Owned<EVP_CIPHER_CTX, EVP_CIPHER_CTX_free> owner(EVP_CIPHER_CTX_new());
    EVP_CIPHER_CTX* cipher = owner.get();
    auto* text = reinterpret_cast<unsigned char*>(box.data()) + nonce_bytes;
    const auto size = static_cast<int>(box.size() - nonce_bytes - tag_bytes);
    unsigned char* tag = text + size;
    int written = 0;
    return EVP_CipherInit_ex(cipher, EVP_aes_256_gcm(), nullptr, key.data(), octets(box), sealing) == 1 &&
           EVP_CipherUpdate(cipher, nullptr, &written, octets(header), static_cast<int>(header.size())) == 1 &&
           EVP_CipherUpdate(cipher, text, &written, text, size) == 1 &&
           (sealing || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_SET_TAG, tag_bytes, tag) == 1) &&
           EVP_CipherFinal_ex(cipher, tag, &written) == 1 &&
           (!sealing || EVP_CIPHER_CTX_ctrl(cipher, EVP_CTRL_AEAD_GET_TAG, tag_bytes, tag) == 1);
}

std::string header_of(const Note& note) {
    return fmt::format("{}{}.{}.", note_prefix, note.from, note.to);
}

}  // namespace

std::string new_id() {
    return fmt::format("{:016x}{:04x}", detail::new_track_id(), detail::new_track_id() & 0xffff);
}

bool is_id(std::string_view text) {
    return text.size() == id_length && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Result<RoomSecret> derive_secret(const std::string& game, const std::string& room, const std::string& room_key) {
    const std::string name = fmt::format("{} {} {}", game.size(), game, room);
    SealKey hash{};
    RoomSecret secret;
    if (!stretch(name, "forkpoint room", hash) || !stretch(room_key, "forkpoint key " + name, secret.key)) {
        return Status(Code::unsupported, "OpenSSL cannot derive the room's key: it has no scrypt, or no memory for it");
    }
    for (std::size_t i = 0; i < id_length / 2; ++i) secret.info_hash += fmt::format("{:02x}", hash[i]);
    return secret;
}

std::string seal(const SealKey& key, const Note& note) {
    const nlohmann::json body{
        {"kind", kind_names[static_cast<std::size_t>(note.kind)]}, {"link", note.link}, {"sdp", note.sdp}};
    const std::array<std::uint64_t, 2> nonce{detail::new_track_id(), detail::new_track_id()};
    std::string box(reinterpret_cast<const char*>(nonce.data()), nonce_bytes);
    box += body.dump() + std::string(tag_bytes, '\0');
    const std::string header = header_of(note);
    if (!crypt_box(key, header, box, true)) return {};
    return header + Text(g_base64_encode(octets(box), box.size())).get();
}

std::optional<Note> unseal(const SealKey& key, std::string_view text) {
    if (text.size() > max_note_bytes || !text.starts_with(note_prefix)) return std::nullopt;
    const auto id_at = [&](std::size_t start) {
        const std::string_view id = text.substr(std::min(start, text.size()), id_length);
        return is_id(id) ? std::string(id) : std::string();
    };
    Note note{.from = id_at(note_prefix.size()), .to = id_at(note_prefix.size() + id_length + 1)};
    const std::string header = header_of(note);
    if (note.from.empty() || !text.starts_with(header)) return std::nullopt;

    gsize size = 0;
    const Text decoded(
        reinterpret_cast<char*>(g_base64_decode(std::string(text.substr(header.size())).c_str(), &size)));
    if (size <= nonce_bytes + tag_bytes) return std::nullopt;
    std::string box(decoded.get(), size);
    if (!crypt_box(key, header, box, false)) return note;

    const nlohmann::json body = parse_json(std::string_view(box).substr(nonce_bytes, size - nonce_bytes - tag_bytes));
    const auto* kind = std::find(kind_names.begin() + 1, kind_names.end(), text_member(body, "kind"));
    if (kind == kind_names.end()) return std::nullopt;
    note.kind = static_cast<Note::Kind>(kind - kind_names.begin());
    note.link = text_member(body, "link");
    note.sdp = text_member(body, "sdp");
    return note;
}

}  // namespace forkpoint::webrtc
