#include "inspector/cli/json.hpp"

namespace forkpoint::cli {
namespace {

void append_json(std::string& out, const Json& value) {
    if (value.is_binary()) {
        out.append(value.get_binary().begin(), value.get_binary().end());
    } else if (value.is_structured()) {
        out += value.is_array() ? '[' : '{';
        for (auto child = value.begin(); child != value.end(); ++child) {
            if (child != value.begin()) out += ',';
            if (value.is_object()) {
                append_json(out, child.key());
                out += ':';
            }
            append_json(out, *child);
        }
        out += value.is_array() ? ']' : '}';
    } else {
        out += value.dump(-1, ' ', true, Json::error_handler_t::replace);
    }
}

}  // namespace

Json verbatim(std::string_view json) {
    return Json::binary(std::vector<std::uint8_t>(json.begin(), json.end()));
}

std::string json_line(const Json& document) {
    std::string out;
    append_json(out, document);
    out += '\n';
    return out;
}

}  // namespace forkpoint::cli
