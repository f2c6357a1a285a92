#include "samples/common/command_line.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace samples {
namespace {

/// CLI11 alone would read a leading zero as octal.
std::string to_decimal(std::string& text) {
    const std::optional<std::uint64_t> number = parse_number(text);
    if (!number) return text + " is not a decimal or hex number from 0 to 2^64 - 1";
    text = std::to_string(*number);
    return {};
}

}  // namespace

Option& Option::range(std::uint64_t least, std::uint64_t most) {
    option_->check(CLI::Range(least, most));
    return *this;
}

Option& Option::one_of(const std::vector<std::string>& words) {
    option_->check(CLI::IsMember(words));
    return *this;
}

Option& Option::not_empty() {
    option_->check([](const std::string& text) { return text.empty() ? "must not be empty" : ""; });
    return *this;
}

Option& Option::required() {
    option_->required();
    return *this;
}

Option& Option::needs(const std::string& other) {
    option_->needs(other);
    return *this;
}

Option& Option::excludes(const std::string& other) {
    option_->excludes(other);
    return *this;
}

Option& Option::type_name(const std::string& name) {
    option_->type_name(name);
    return *this;
}

Option& Option::option_text(const std::string& text) {
    option_->option_text(text);
    return *this;
}

Option& Option::show_default() {
    option_->capture_default_str();
    return *this;
}

Option& Option::show_default(const std::string& text) {
    option_->default_str(text);
    return *this;
}

Option& Option::description(const std::string& text) {
    option_->description(text);
    return *this;
}

Option& Option::hidden() {
    option_->group("");
    return *this;
}

CommandLine::CommandLine(const std::string& name, const std::string& description, const std::string& footer)
    : app_(std::make_unique<CLI::App>(description, name)) {
    app_->footer(footer)->allow_windows_style_options(false);
}

CommandLine::~CommandLine() = default;

void CommandLine::group(const std::string& heading) {
    app_->option_defaults()->group(heading);
}

Option CommandLine::flag(const std::string& name, bool& value, const std::string& help) {
    return Option(app_->add_flag(name, value, help));
}

Option CommandLine::text(const std::string& name, std::string& value, const std::string& help) {
    return Option(app_->add_option(name, value, help));
}

Option CommandLine::text(const std::string& name, std::filesystem::path& value, const std::string& help) {
    const auto take = [&value](const std::string& word) { value = std::u8string(word.begin(), word.end()); };
    return Option(app_->add_option_function<std::string>(name, take, help));
}

Option CommandLine::texts(const std::string& name, std::vector<std::string>& values, const std::string& help) {
    return Option(app_->add_option(name, values, help)->allow_extra_args(false));
}

Option CommandLine::add_number(const std::string& name, const std::string& help, const NumberShape& shape,
                               const std::function<void(std::uint64_t)>& store) {
    const CLI::callback_t take = [most = shape.most, store](const CLI::results_t& words) {
        const std::optional<std::uint64_t> number = parse_number(words.back());
        if (!number || *number > most) return false;
        store(*number);
        return true;
    };
    CLI::Option* option = app_->add_option(name, take, help, false, [initial = shape.initial] { return initial; });
    return Option(option->type_name(shape.is_signed ? "INT" : "UINT")->transform(CLI::Validator(to_decimal, "")));
}

Option CommandLine::output(Output& output) {
    const Option folder = text("--out", output.folder, "Record into DIR/A.fprec and DIR/B.fprec").type_name("DIR");
    flag("--light", output.light, "Record in light mode");
    flag("--force", output.force, "Replace existing recordings");
    return folder;
}

std::optional<int> CommandLine::parse(int argc, char** argv, const std::function<void()>& check) {
    group("Options");
    app_->set_version_flag("--version", app_->get_name() + " " + std::string(forkpoint::version()));
    try {
        app_->parse(argc, argv);
        if (check) check();
        return {};
    } catch (const CLI::ParseError& error) {
        return app_->exit(error) == 0 ? 0 : 2;
    }
}

bool CommandLine::given(const std::string& name) const {
    return app_->count(name) > 0;
}

void CommandLine::refuse(const std::string& name, const std::string& why) {
    throw CLI::ValidationError(name, why);
}

}  // namespace samples
