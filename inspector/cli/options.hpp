#pragma once

// Options as plain data, so that declaring one takes no parser's headers, and either program's parser can read it.

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace forkpoint::cli {

/// How many values an option takes: none, one, one each time it is given, or all that follow.
enum class Arity : std::uint8_t { none, one, repeated, rest };

struct Option {
    /// "--frame", "-o,--output", or "FILE" for what stands by itself.
    std::string name;
    /// What the help calls the value.
    std::string value_name;
    std::string help;
    /// Is called with each value. Throws formats::Error to refuse it.
    std::function<void(const std::string&)> store;
    Arity arity = Arity::one;
    bool required = false;
    /// Whether a project file may give it.
    bool is_kept = false;
};
using Options = std::vector<Option>;

/// In the order of the help.
Options joined(std::initializer_list<Options> groups);
Option required(Option option);

// Each of these refers to its target, which must outlive it.
Option flag_option(const std::string& name, bool& target, const std::string& help);
Option text_option(const std::string& name, std::string& target, const char* value_name, const std::string& help);
Option list_option(const std::string& name, std::vector<std::string>& target, const char* value_name,
                   const std::string& help);

/// Always decimal, because a frame copied from a log may read 010. Throws formats::Error, which names the option.
std::int64_t read_number(const std::string& name, const std::string& text, std::int64_t least, std::int64_t most);

template <class Target>
Option number_option(const std::string& name, Target& target, const std::string& help, std::int64_t least = 0,
                     std::int64_t most = std::int64_t{1} << 60) {
    return {name, "N", help, [&target, name, least, most](const std::string& text) {
                target = static_cast<Target>(read_number(name, text, least, most));
            }};
}

}  // namespace forkpoint::cli
