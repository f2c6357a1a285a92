#include "recorder/hooks/track_info.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/state/hidden_members.hpp"
#include "formats/json/layout_text.hpp"

namespace forkpoint::detail {

TrackInfo track_info_of(const HookOptions& options, const StateForm& form, SchemaPtr input_schema) {
    const Layout& layout = form.layout();
    TrackInfo info{.setup = options.setup,
                   .environment = hidden_member_entries(*form.schema()),
                   .state_schema = form.schema(),
                   .input_schema = std::move(input_schema),
                   .local_players = options.local_players,
                   .tick_rate = static_cast<std::uint32_t>(options.tick_rate),
                   .prediction_window = static_cast<std::uint32_t>(options.prediction_window),
                   .state_complete = options.state_complete,
                   .loadable = options.loadable && !layout.is_scattered()};
    std::ranges::sort(info.local_players);
    if (form.given() == StateForm::Given::raw && !layout && !options.type.empty())
        info.environment[formats::state_type_key] = options.type;
    if (layout && !layout.is_scattered()) {
        info.environment["bytes_outside_layout"] = fmt::format("{} of {}", layout.unnamed_bytes(), layout.size());
    }
    return info;
}

}  // namespace forkpoint::detail
