#include "recorder/hooks/state_form.hpp"

#include <fmt/format.h>

#include <forkpoint/json_state.hpp>
#include <nlohmann/json.hpp>

namespace forkpoint::detail {
namespace {

Result<nlohmann::json> parse_state(std::string_view text) {
    // C games tend to count the string's terminator.
    if (text.ends_with('\0')) text.remove_suffix(1);
    bool too_deep = false;
    try {
        nlohmann::json json = nlohmann::json::parse(text, [&](int depth, auto /*event*/, auto& /*value*/) {
            too_deep |= depth >= max_depth - 2;
            return true;
        });
        if (too_deep) return Status{Code::limit, fmt::format("it is nested over {} levels deep", max_depth - 2)};
        return json;
    } catch (const nlohmann::json::exception& error) {
        return Status{Code::invalid_argument, fmt::format("it is not JSON: {}", error.what())};
    }
}

}  // namespace

StateForm::StateForm(Layout layout) : kind_(Given::raw), layout_(std::move(layout)) {
    SchemaBuilder builder;
    TypeId root = builder.add(layout_.describe(builder));
    if (layout_.size() == 0) root = builder.add(Type{.fields = {{"state", root}}});
    schema_ = builder.finish(root);
}

StateForm StateForm::json_text() {
    StateForm form(schema_of<nlohmann::json>());
    form.kind_ = Given::json_text;
    return form;
}

TrackInfo StateForm::track_info(const HookOptions& options, SchemaPtr input_schema) const {
    TrackInfo info{.setup = options.setup,
                   .state_schema = schema_,
                   .input_schema = std::move(input_schema),
                   .local_players = options.local_players,
                   .tick_rate = static_cast<std::uint32_t>(options.tick_rate),
                   .prediction_window = static_cast<std::uint32_t>(options.prediction_window),
                   .state_complete = options.state_complete,
                   .loadable = options.loadable};
    std::ranges::sort(info.local_players);
    if (layout_.size() != 0) {
        info.environment["bytes_outside_layout"] = fmt::format("{} of {}", layout_.unnamed_bytes(), layout_.size());
    }
    return info;
}

Status StateForm::check(ByteView given) const {
    if (given.size() > max_state_bytes - sizeof(std::uint32_t)) {
        return {Code::limit, fmt::format("the state has {} bytes, and the limit is 128 MiB", given.size())};
    }
    if (given.size() >= layout_.size()) return {};
    return {Code::invalid_argument,
            fmt::format("the state has {} bytes, but its layout describes {}", given.size(), layout_.size())};
}

Status StateForm::store(Bytes& given, Bytes& state, Bytes& unmapped) {
    if (kind_ == Given::encoded) {
        given.swap(state);
    } else if (kind_ == Given::raw) {
        encoder_.fill(state, nullptr, [&] { layout_.encode(given, encoder_); });
        layout_.gather_rest(given, unmapped);
    } else {
        const Result<nlohmann::json> json = parse_state(text_of(given));
        if (!json) return json.status();
        encode_into(encoder_, state, *json);
    }
    return {};
}

Result<Bytes> StateForm::restore(ByteView state, ByteView unmapped) const {
    if (kind_ == Given::encoded) return Bytes(state.begin(), state.end());
    Decoder in(state);
    Bytes given = layout_.scatter_rest(unmapped);
    if (kind_ == Given::raw) {
        layout_.decode(given, in);
    } else {
        nlohmann::json json;
        get_value(json, in);
        const std::string text = json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
        given.assign(bytes_of(text).begin(), bytes_of(text).end());
    }
    if (!in.finished()) return Status{Code::damaged, "the recorded state does not fit this program's state"};
    return given;
}

}  // namespace forkpoint::detail
