#include "core/state/value.hpp"
#include "formats/base/error.hpp"
#include "formats/json/layout_text.hpp"
#include "tests/fuzz/targets/targets.hpp"

namespace forkpoint::test {
namespace {

bool run_layout_text(ByteView input) {
    constexpr std::size_t largest_tried = 1 << 12;
    Layout layout;
    try {
        const formats::TypeLayout read = formats::read_layout_text(detail::text_of(input));
        if (read.size > largest_tried) return false;
        layout = formats::checked_layout(read);
    } catch (const formats::Error&) {
        return false;
    }
    require_promise(!layout.is_scattered(), "no text makes a game read outside its state");
    Bytes raw(input.begin(), input.end());
    raw.resize(layout.size());
    Bytes state;
    detail::Encoder encoder;
    encoder.fill(state, nullptr, [&] { layout.encode(raw, encoder); });
    require_promise(detail::Value::open(*layout.schema(), state).status().code() != Code::damaged,
                    "a state fits its schema");
    detail::Decoder in(state);
    layout.decode(raw, in);
    return true;
}

std::vector<Bytes> layout_seeds() {
    using enum LayoutKind;
    const std::vector<LayoutField> unit{
        {.name = "id", .kind = unsigned_int, .size = 1, .enumerators = {{"A", 1}}},
        {.name = "ammo", .kind = signed_int, .offset = 1, .size = 4, .bits = 9, .first_bit = 3},
        {.kind = padding, .offset = 3, .size = 1},
        {.name = "as", .kind = choice, .offset = 4, .size = 4, .fields = {{"f", real, 0, 4}}, .selector = "id"}};
    return {owned(formats::layout_text(
        {"World",
         24,
         {{"units", record, 0, 8, 2, 0, "", unit}, {.name = "p", .offset = 16, .size = 8, .local = true}}}))};
}

}  // namespace

const FuzzTarget layout_target{run_layout_text, layout_seeds};

}  // namespace forkpoint::test
