#include "inspector/cli/input_options.hpp"

#include "formats/text/pattern.hpp"

namespace forkpoint::cli {
namespace {

Options kept(Options options) {
    for (Option& option : options) option.is_kept = true;
    return options;
}

/// A bad pattern is refused at once, and not by each file that a folder holds.
Option checked(Option option) {
    option.store = [store = option.store, name = option.name](const std::string& text) {
        store(text);
        name == "--frame-regex" ? formats::text::frame_pattern(text) : formats::text::Pattern(text, name);
    };
    return option;
}

}  // namespace

Option match_option(std::optional<std::size_t>& match, const std::string& help) {
    return number_option("--match", match, help, 1);
}

Option from_option(Frame& from) {
    return number_option("--from", from, "Look only from state N on, as after a resync");
}

Options log_options(formats::OpenOptions& reading) {
    return kept(
        {checked(text_option("--frame-regex", reading.frame_regex, "RE",
                             R"(A text log's line that matches begins the frame in its group, as in 'tick (\d+)')")),
         checked(list_option("--strip-regex", reading.strip_regexes, "RE",
                             "Remove this from each line of a text log, such as a time stamp; may be repeated")),
         flag_option("--no-rollbacks", reading.no_rollbacks, "A frame that comes again in a text log adds its lines"),
         text_option("--line-prefix", reading.line_prefix, "TEXT",
                     "Only lines with this text count, and JSON follows it"),
         text_option("--frame-path", reading.frame_path, "PATH",
                     "Where JSON has the frame, as in meta.tick; or that column of a CSV file"),
         text_option("--state-path", reading.state_path, "PATH", "Where JSON has the state; . is the whole line")});
}

Options naming_options(analysis::Naming& naming) {
    return {list_option("--symbols", naming.symbols, "[TRACK=]PROGRAM",
                        "Name raw states by this build's debug information"),
            text_option("--type", naming.type, "NAME", "Their type, if the recording does not state it")};
}

Options scene_options(analysis::SceneSettings& scene) {
    using Settings = analysis::SceneSettings;
    const auto option = [&scene](const char* name, std::string Settings::*setting, const char* value_name,
                                 const char* help) -> Option {
        return {name, value_name, help, [&scene, setting](const std::string& text) {
                    // Both axes are known only later.
                    Settings alone{.right = text.ends_with('x') ? "y" : "x", .up = text.ends_with('z') ? "y" : "z"};
                    if (setting != &Settings::right && setting != &Settings::up) alone = {};
                    alone.*setting = scene.*setting = text;
                    (void)analysis::SceneReader(alone);
                }};
    };
    return kept({option("--scene-position", &Settings::position, "MEMBERS", "Where a thing is, as in pos or px,py"),
                 option("--scene-angle", &Settings::angle, "MEMBER", "How it is turned, as in angle or yaw*deg"),
                 option("--scene-size", &Settings::size, "MEMBERS", "How large it is, as in w,h or radius*2 or 1"),
                 option("--scene-shape", &Settings::shape, "SHAPE", "box, circle, or the member that tells"),
                 option("--scene-right", &Settings::right, "AXIS", "The axis that points right (default x)"),
                 option("--scene-up", &Settings::up, "AXIS", "The axis that points up (default -y)")});
}

Options rule_options(detail::DiffOptions& rules) {
    return kept(
        {list_option("--ignore", rules.ignore, "PATH",
                     "Leave out these fields; * is the only wildcard; may be repeated"),
         list_option("--key", rules.keys, "NAME", "Match list elements by this member, before id; may be repeated"),
         list_option("--unordered", rules.unordered, "PATH", "The order of this list means nothing; may be repeated")});
}

}  // namespace forkpoint::cli
