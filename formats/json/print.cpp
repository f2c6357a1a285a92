#include "formats/json/print.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

#include "core/state/value.hpp"

namespace forkpoint::formats::json {
namespace {

void append_text(std::string& out, const Json& value) {
    if (value.is_structured()) {
        out += value.is_array() ? '[' : '{';
        for (auto child = value.begin(); child != value.end(); ++child) {
            if (child != value.begin()) out += ',';
            if (value.is_object()) out += detail::quoted_text(child.key()) + ':';
            append_text(out, *child);
        }
        out += value.is_array() ? ']' : '}';
    } else if (value.is_string()) {
        out += detail::quoted_text(value.get_ref<const std::string&>());
    } else if (value.is_binary()) {
        out.append(value.get_binary().begin(), value.get_binary().end());
    } else if (const double real = value.is_number_float() ? value.get<double>() : 0; !std::isfinite(real)) {
        out += std::isnan(real) ? "NaN" : real < 0 ? "-Infinity" : "Infinity";
    } else {
        out += value.dump();
    }
}

}  // namespace

std::string to_text(const Json& value) {
    std::string text;
    append_text(text, value);
    return text;
}

}  // namespace forkpoint::formats::json
