#include "formats/queue/recipe.hpp"

#include <nlohmann/json.hpp>

#include "formats/codec/bytes.hpp"
#include "formats/json/layout_text.hpp"
#include "formats/queue/hook_assembler.hpp"

namespace forkpoint::detail {

std::unique_ptr<Assembler> make_assembler(FrameSink& file, const Recipe& recipe, std::string source_root) {
    if (!recipe.form) return std::make_unique<Assembler>(file, std::move(source_root));
    return std::make_unique<HookAssembler>(file, recipe, std::move(source_root));
}

std::string recipe_text(const Recipe& recipe) {
    nlohmann::json json{
        {"form", "session"}, {"first_frame", recipe.first_frame}, {"state_complete", recipe.state_complete}};
    if (!recipe.form) return json.dump();
    constexpr std::array words{"encoded", "raw", "json"};
    json["form"] = words.at(static_cast<std::size_t>(recipe.form->given()));
    if (const Layout& layout = recipe.form->layout(); layout && !layout.is_scattered())
        json["layout"] = formats::layout_text({"state", layout.size(), layout.fields()});
    return json.dump();
}

Recipe read_recipe(std::string_view text, const SchemaPtr& schema) {
    try {
        const nlohmann::json json = nlohmann::json::parse(text);
        const nlohmann::json& first = json.at("first_frame");
        if (!schema || !first.is_number_integer()) formats::codec::malformed("its recipe does not fit the recording");
        Recipe recipe{{}, formats::codec::checked_frame(first), json.at("state_complete")};
        const std::string form = json.at("form");
        if (form == "json") {
            recipe.form = StateForm::json_text();
        } else if (form == "encoded") {
            recipe.form.emplace(schema);
        } else if (json.contains("layout")) {
            recipe.form.emplace(formats::checked_layout(formats::read_layout_text(json["layout"].get<std::string>())));
        } else if (form == "raw") {
            recipe.form.emplace();
        }
        return recipe;
    } catch (const nlohmann::json::exception&) {
        formats::codec::malformed("its recipe is malformed");
    }
}

}  // namespace forkpoint::detail
