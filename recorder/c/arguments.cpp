#include "recorder/c/arguments.hpp"

#include <fmt/format.h>

namespace forkpoint::detail {
namespace {

/// Sizes beyond this are not those of a later version, but of memory that was never set.
constexpr std::size_t max_struct_size = 4096;
/// These two end a list that contains itself.
constexpr int max_c_layout_depth = 100;
constexpr std::size_t max_c_layout_fields = 100000;
/// A negative count that was cast to size_t is far beyond this.
constexpr std::size_t max_players = std::size_t{1} << 24;

/// Where each struct ended in the first release. Programs built then pass no more, so these never change.
template <class Struct>
constexpr std::size_t first_size = 0;
template <>
constexpr std::size_t first_size<forkpoint_options> = offsetof(forkpoint_options, source_root) + sizeof(const char*);
template <>
constexpr std::size_t first_size<forkpoint_field> = offsetof(forkpoint_field, key) + sizeof(const char*);
template <>
constexpr std::size_t first_size<forkpoint_tick> = offsetof(forkpoint_tick, context_size) + sizeof(std::size_t);
static_assert(sizeof(void*) != 8 || (first_size<forkpoint_options> == 152 && first_size<forkpoint_field> == 96 &&
                                     first_size<forkpoint_tick> == 72),
              "a C struct may only grow at its end");

/// Copies a struct that the caller may have built with another version of the header. `out` keeps what it lacks.
template <class Struct>
Status read_struct(const void* given, std::size_t size, std::string_view name, Struct& out) {
    if (size < first_size<Struct> || size > max_struct_size) {
        return {Code::invalid_argument,
                fmt::format("the {0} has no valid size; start from forkpoint_make_{0}()", name)};
    }
    const ByteView bytes(static_cast<const std::byte*>(given), size);
    const std::size_t known = std::min(size, sizeof out);
    if (std::ranges::any_of(bytes.subspan(known), [](std::byte byte) { return byte != std::byte{0}; })) {
        return {Code::unsupported,
                fmt::format("a member of the {} is newer than this library; update Forkpoint", name)};
    }
    std::memcpy(&out, given, known);
    return {};
}

std::string string_or_empty(const char* text) {
    return text ? text : "";
}

std::map<std::string, std::string> read_pairs(const forkpoint_pair* pair) {
    std::map<std::string, std::string> pairs;
    for (; pair && pair->name; ++pair) pairs[pair->name] = string_or_empty(pair->value);
    return pairs;
}

class FieldReader {
public:
    explicit FieldReader(std::size_t field_size) : field_size_(field_size) {}

    Status read(const forkpoint_field* list, int depth, std::vector<LayoutField>& out) {
        for (const auto* at = reinterpret_cast<const std::byte*>(list); at; at += field_size_) {
            forkpoint_field field{};
            if (Status status = read_struct(at, field_size_, "options", field); !status) return status;
            if (!field.name) break;
            if (depth > max_c_layout_depth || ++fields_ > max_c_layout_fields) {
                return {Code::limit,
                        fmt::format("the layout has no end at \"{}\"; does it contain itself?", field.name)};
            }
            out.push_back(convert(field));
            if (Status status = read(field.fields, depth + 1, out.back().fields); !status) return status;
        }
        return {};
    }

private:
    static LayoutField convert(const forkpoint_field& field) {
        const bool local = field.kind == FORKPOINT_LOCAL;
        const bool known = field.kind >= FORKPOINT_BOOL && field.kind <= FORKPOINT_UNION;
        return {.name = field.name,
                .kind = local ? LayoutKind::bytes : static_cast<LayoutKind>(known ? field.kind : 0),
                .offset = field.offset,
                .size = field.size,
                .count = field.count,
                .stride = field.stride,
                .live_count = string_or_empty(field.live_count),
                .selector = string_or_empty(field.selector),
                .when = field.when,
                .fraction_bits = field.fraction_bits,
                .key = string_or_empty(field.key),
                .local = local};
    }

    std::size_t field_size_;
    std::size_t fields_ = 0;
};

Result<StateForm> read_form(const forkpoint_options& options) {
    if (options.json && options.layout) return Status{Code::invalid_argument, "a JSON state cannot have a layout"};
    if (options.json) return StateForm::json_text();
    if (!options.layout) return StateForm();
    std::vector<LayoutField> fields;
    if (Status status = FieldReader(options.field_size).read(options.layout, 0, fields); !status) return status;
    const Result<Layout> layout = Layout::make(options.state_size, fields);
    if (!layout) return layout.status();
    return StateForm(*layout);
}

}  // namespace

Result<COptions> read_options(const forkpoint_options* given) {
    forkpoint_options c = forkpoint_make_options();
    // These would name what built this library.
    c.compiler = c.standard_library = nullptr;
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
                                   {c.compiler, c.standard_library}}},
                    std::move(*form)};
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
