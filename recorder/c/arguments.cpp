#include "recorder/c/arguments.hpp"

#include <forkpoint/c_layout.hpp>

#include "recorder/hooks/c_struct.hpp"

namespace forkpoint::detail {
namespace {

/// A negative count that was cast to size_t is far beyond this.
constexpr std::size_t max_players = std::size_t{1} << 24;

std::map<std::string, std::string> read_pairs(const forkpoint_pair* pair) {
    std::map<std::string, std::string> pairs;
    for (; pair && pair->name; ++pair) pairs[pair->name] = string_or_empty(pair->value);
    return pairs;
}

Result<StateForm> read_form(const forkpoint_options& options) {
    if (options.json && options.layout) return Status{Code::invalid_argument, "a JSON state cannot have a layout"};
    if (options.json) return StateForm::json_text();
    if (!options.layout) return StateForm();
    const Result<Layout> layout = make_layout(options.state_size, options.layout, options.field_size);
    if (!layout) return layout.status();
    return StateForm(*layout);
}

}  // namespace

Result<COptions> read_options(const forkpoint_options* given) {
    forkpoint_options c = forkpoint_make_options();
    // These would name what built this library.
    c.compiler = c.standard_library = nullptr;
    c.arithmetic = nullptr;
    if (Status status = given ? read_struct(given, given->struct_size, "options", c) : Status(); !status) return status;
    if ((c.local_player_count != 0 && !c.local_players) || c.local_player_count > max_players) {
        return Status{Code::invalid_argument, "local_player_count does not fit local_players"};
    }
    Result<StateForm> form = read_form(c);
    if (!form) return form.status();
    return COptions{{.setup = {string_or_empty(c.game), string_or_empty(c.peer), string_or_empty(c.match_id),
                               string_or_empty(c.game_version), string_or_empty(c.build_id), read_pairs(c.content),
                               read_pairs(c.options)},
                     .prediction_window = c.prediction_window,
                     .local_players = {c.local_players, c.local_players + c.local_player_count},
                     .tick_rate = c.tick_rate,
                     .first_frame = c.first_frame,
                     .state_complete = c.state_complete != 0,
                     .loadable = c.loadable != 0,
                     .recording = {c.light ? RecordMode::light : RecordMode::full,
                                   c.offline != 0,
                                   c.overwrite != 0,
                                   string_or_empty(c.source_root),
                                   {c.compiler, c.standard_library, c.arithmetic},
                                   c.max_bytes,
                                   c.max_folder_bytes},
                     .type = string_or_empty(c.type)},
                    std::move(*form),
                    string_or_empty(c.language)};
}

Result<ByteView> read_bytes(const void* data, std::size_t size, std::string_view what) {
    if (!data && size != 0) return Status{Code::invalid_argument, fmt::format("{} is NULL, with {} bytes", what, size)};
    if (size > max_state_bytes) {
        return Status{Code::limit, fmt::format("{} has {} bytes, and the limit is 128 MiB", what, size)};
    }
    return ByteView(static_cast<const std::byte*>(data), size);
}

Status CTick::read(const forkpoint_tick* given) {
    if (!given) return {Code::invalid_argument, "the tick is NULL"};
    forkpoint_tick tick{};
    if (Status status = read_struct(given, given->struct_size, "tick", tick); !status) return status;
    if (tick.players > max_players)
        return {Code::invalid_argument, fmt::format("the tick has {} players", tick.players)};

    const Result<ByteView> given_shared = read_bytes(tick.shared, tick.shared_size, "the tick's `shared`");
    if (!given_shared) return given_shared.status();
    shared = *given_shared;
    const Result<ByteView> given_context = read_bytes(tick.context, tick.context_size, "the tick's `context`");
    if (!given_context) return given_context.status();
    context = *given_context;

    inputs.clear();
    const void* next = tick.inputs;
    for (std::size_t player = 0; player < tick.players; ++player) {
        const Result<ByteView> input =
            read_bytes(next, tick.input_sizes ? tick.input_sizes[player] : tick.input_size, "an input");
        if (!input) return input.status();
        inputs.push_back(*input);
        next = input->data() + input->size();
    }
    return {};
}

}  // namespace forkpoint::detail
