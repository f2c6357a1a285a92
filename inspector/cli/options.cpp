#include "inspector/cli/options.hpp"

#include <charconv>

#include "formats/base/error.hpp"

namespace forkpoint::cli {

Options joined(std::initializer_list<Options> groups) {
    Options all;
    for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
    return all;
}

Option required(Option option) {
    option.required = true;
    return option;
}

Option flag_option(const std::string& name, bool& target, const std::string& help) {
    return {name, "", help, [&target](const std::string& /*text*/) { target = true; }, Arity::none};
}

Option text_option(const std::string& name, std::string& target, const char* value_name, const std::string& help) {
    return {name, value_name, help, [&target, name](const std::string& text) {
                if (text.empty()) throw formats::Error(Code::invalid_argument, name + " must not be empty");
                target = text;
            }};
}

Option list_option(const std::string& name, std::vector<std::string>& target, const char* value_name,
                   const std::string& help) {
    return {name, value_name, help, [&target](const std::string& text) { target.push_back(text); }, Arity::repeated};
}

std::int64_t read_number(const std::string& name, const std::string& text, std::int64_t least, std::int64_t most) {
    std::int64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least) {
        throw formats::Error(Code::invalid_argument,
                             name + " needs a whole number from " + std::to_string(least) + ", not " + text);
    }
    if (number > most) throw formats::Error(Code::invalid_argument, name + " can be at most " + std::to_string(most));
    return number;
}

}  // namespace forkpoint::cli
