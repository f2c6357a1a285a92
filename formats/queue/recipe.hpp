#pragma once

#include "formats/queue/assembler.hpp"
#include "formats/queue/state_form.hpp"

namespace forkpoint::detail {

/// What it takes to make sense of a game's messages.
struct Recipe {
    /// Absent for a session.
    std::optional<StateForm> form;
    Frame first_frame = 0;
    bool state_complete = false;
};

std::unique_ptr<Assembler> make_assembler(FrameSink& file, const Recipe& recipe, std::string source_root);

/// JSON, on one line.
std::string recipe_text(const Recipe& recipe);
/// `schema` is that of the track's states. Throws formats::Error.
Recipe read_recipe(std::string_view text, const SchemaPtr& schema);

}  // namespace forkpoint::detail
