#include "inspector/cli/input_options.hpp"

namespace forkpoint::cli {

Option match_option(std::optional<std::size_t>& match, const std::string& help) {
    return number_option("--match", match, help, 1);
}

Option from_option(Frame& from) {
    return number_option("--from", from, "Look only from state N on, as after a resync");
}

Options log_options(formats::OpenOptions& reading) {
    return {text_option("--frame-path", reading.frame_path, "PATH", "Where JSON Lines have the frame, as in meta.tick"),
            text_option("--state-path", reading.state_path, "PATH", "Where they have the state; . is the whole line")};
}

Options naming_options(analysis::Naming& naming) {
    return {list_option("--symbols", naming.symbols, "[TRACK=]PROGRAM",
                        "Name raw states by this build's debug information"),
            text_option("--type", naming.type, "NAME", "Their type, if the recording does not state it")};
}

Options rule_options(detail::DiffOptions& rules) {
    return {
        list_option("--ignore", rules.ignore, "PATH",
                    "Leave out these fields; * is the only wildcard; may be repeated"),
        list_option("--key", rules.keys, "NAME", "Match list elements by this member, before id; may be repeated"),
        list_option("--unordered", rules.unordered, "PATH", "The order of this list means nothing; may be repeated")};
}

}  // namespace forkpoint::cli
