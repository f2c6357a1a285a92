#include "formats/queue/state_form.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>

#include "formats/json/state_text.hpp"

namespace forkpoint::detail {
namespace {

/// C games tend to count the string's terminator.
std::string_view json_text_of(ByteView given) {
    const std::string_view text = text_of(given);
    return text.ends_with('\0') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace

StateForm::StateForm(Layout layout)
    : kind_(layout.is_scattered() ? Given::encoded : Given::raw),
      schema_(layout.schema()),
      layout_(std::move(layout)) {}

StateForm StateForm::json_text() {
    StateForm form(formats::json::json_schema());
    form.kind_ = Given::json_text;
    return form;
}

void StateForm::name_bytes(const Layout& layout) {
    if (!layout || layout_ || kind_ != Given::raw) return;
    *this = StateForm(layout);
    must_fit_exactly_ = true;
}

Status StateForm::check(ByteView given) const {
    if (given.size() > max_state_bytes - sizeof(std::uint32_t)) {
        return {Code::limit, fmt::format("the state has {} bytes, and the limit is 128 MiB", given.size())};
    }
    if (given.size() == layout_.size() || (given.size() > layout_.size() && !must_fit_exactly_)) return {};
    return {Code::invalid_argument,
            fmt::format("the state has {} bytes, but its layout describes {}", given.size(), layout_.size())};
}

ByteView StateForm::gather(ByteView given) {
    if (!layout_.is_scattered()) return given;
    encoder_.fill(gathered_, nullptr, [&] { layout_.encode(given, encoder_); });
    return gathered_;
}

Status StateForm::store(Bytes& given, Bytes& state, Bytes& unmapped) {
    if (kind_ == Given::encoded) {
        given.swap(state);
    } else if (kind_ == Given::raw) {
        encoder_.fill(state, nullptr, [&] { layout_.encode(given, encoder_); });
        layout_.gather_rest(given, unmapped);
    } else {
        return formats::json::encode_text(json_text_of(given), encoder_, state, unmapped);
    }
    return {};
}

std::optional<std::uint64_t> StateForm::hash(ByteView given) {
    if (kind_ == Given::encoded) return hash_bytes(given);
    if (kind_ == Given::raw) return encoder_.hash([&] { layout_.encode(given, encoder_); });
    if (!formats::json::encode_text(json_text_of(given), encoder_, parsed_, spelling_)) return {};
    return hash_bytes(parsed_);
}

Result<Bytes> StateForm::restore(ByteView state, ByteView unmapped) const {
    if (layout_.is_scattered())
        return Status{Code::unsupported, "a state that is not one block cannot be loaded into another process"};
    if (kind_ == Given::encoded) return Bytes(state.begin(), state.end());
    if (kind_ == Given::json_text) {
        if (const auto text = formats::json::decode_text(state, unmapped)) {
            return Bytes(bytes_of(*text).begin(), bytes_of(*text).end());
        }
    } else {
        Decoder in(state);
        Bytes given = layout_.scatter_rest(unmapped);
        layout_.decode(given, in);
        if (in.finished()) return given;
    }
    return Status{Code::damaged, "the recorded state does not fit this program's state"};
}

}  // namespace forkpoint::detail
