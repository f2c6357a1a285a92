#include "samples/common/support.hpp"

#include <fmt/format.h>

#include <charconv>
#include <stdexcept>

namespace samples {

std::optional<std::uint64_t> parse_number(std::string_view text) {
    const bool hex = text.starts_with("0x") || text.starts_with("0X");
    if (hex) text.remove_prefix(2);
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, hex ? 16 : 10);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::optional<std::uint64_t> number_option(const forkpoint::Setup& setup, const std::string& name) {
    const auto found = setup.options.find(name);
    if (found == setup.options.end()) return {};
    if (const auto number = parse_number(found->second)) return number;
    throw std::runtime_error(fmt::format("the recording's option \"{}\" is not a number", name));
}

void require(const forkpoint::Status& status) {
    if (!status) throw std::runtime_error(status.message());
}

int run_program(std::string_view name, const std::function<int()>& body) {
    try {
        return body();
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}: {}\n", name, error.what());
        return 2;
    }
}

std::filesystem::path Output::file_of(const std::string& peer) const {
    std::filesystem::path file = folder / (peer + ".fprec");
    if (!force && std::filesystem::exists(file)) {
        throw std::runtime_error(file.string() + ": the file exists; choose another folder, or pass --force");
    }
    return file;
}

std::vector<std::filesystem::path> Output::duel_files() const {
    if (folder.empty()) return {};
    return {file_of("A"), file_of("B")};
}

forkpoint::RecorderOptions Output::offline() const {
    return {.mode = light ? forkpoint::RecordMode::light : forkpoint::RecordMode::full,
            .offline = true,
            .overwrite = force};
}

DuelRecording::DuelRecording(forkpoint::SessionBase& a, forkpoint::SessionBase& b, const Output& output) {
    const std::vector<std::filesystem::path> files = output.duel_files();
    if (files.empty()) return;
    require(recorders_.emplace_back(a, files[0], output.offline()).status());
    require(recorders_.emplace_back(b, files[1], output.offline()).status());
}

void DuelRecording::close() {
    for (forkpoint::Recorder& recorder : recorders_) require(recorder.close());
}

}  // namespace samples
