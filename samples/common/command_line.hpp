#pragma once

// The samples' command lines. CLI11 takes longer to compile than any sample, so only command_line.cpp includes it.

#include <limits>
#include <memory>

#include "samples/common/support.hpp"

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace samples {

/// One option of a CommandLine. The calls mean what they do in CLI11, and can be chained.
class Option {
public:
    explicit Option(CLI::Option* option) : option_(option) {}

    Option& range(std::uint64_t least, std::uint64_t most);
    Option& one_of(const std::vector<std::string>& words);
    Option& not_empty();
    Option& required();
    Option& needs(const std::string& other);
    Option& excludes(const std::string& other);

    // How the help shows it.
    Option& type_name(const std::string& name);
    Option& option_text(const std::string& text);
    Option& show_default();
    Option& show_default(const std::string& text);
    Option& description(const std::string& text);
    Option& hidden();

private:
    CLI::Option* option_;
};

class CommandLine {
public:
    CommandLine(const std::string& name, const std::string& description, const std::string& footer);
    ~CommandLine();
    CommandLine(const CommandLine&) = delete;
    CommandLine& operator=(const CommandLine&) = delete;

    /// The heading of the options that follow.
    void group(const std::string& heading);

    Option flag(const std::string& name, bool& value, const std::string& help);
    Option text(const std::string& name, std::string& value, const std::string& help);
    Option text(const std::string& name, std::filesystem::path& value, const std::string& help);
    /// May be given several times, with one value each.
    Option texts(const std::string& name, std::vector<std::string>& values, const std::string& help);
    /// Takes decimal or hex, from 0 to the type's largest value.
    template <std::integral Number>
    Option number(const std::string& name, Number& value, const std::string& help) {
        return add_number(name, help, shape_of(value), [&value](auto given) { value = static_cast<Number>(given); });
    }
    template <std::integral Number>
    Option number(const std::string& name, std::optional<Number>& value, const std::string& help) {
        return add_number(name, help, shape_of(Number{}), [&value](auto given) { value = static_cast<Number>(given); });
    }
    /// Adds --out, --light and --force, and gives the first.
    Option output(Output& output);

    /// Gives the exit code if the program is done: after --help or --version, or on a mistake. `check` runs once all
    /// values are stored, and may refuse() one.
    std::optional<int> parse(int argc, char** argv, const std::function<void()>& check = {});
    bool given(const std::string& name) const;
    [[noreturn]] static void refuse(const std::string& name, const std::string& why);

private:
    struct NumberShape {
        std::uint64_t most = 0;
        bool is_signed = false;
        std::string initial;
    };
    template <class Number>
    static NumberShape shape_of(Number value) {
        return {std::numeric_limits<Number>::max(), std::is_signed_v<Number>, std::to_string(value)};
    }
    Option add_number(const std::string& name, const std::string& help, const NumberShape& shape,
                      const std::function<void(std::uint64_t)>& store);

    std::unique_ptr<CLI::App> app_;
};

}  // namespace samples
