#include "recorder/pipeline/destination.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>

#include "formats/base/path_text.hpp"

namespace forkpoint::detail {
namespace {

constexpr std::size_t longest_peer_in_name = 48;
constexpr std::string_view form_of_time = "0000-00-00T000000Z";

/// Sorts by time, and has no colon, which Windows refuses.
std::string time_in_name() {
    return fmt::format("{:%Y-%m-%dT%H%M%S}Z", fmt::gmtime(std::time(nullptr)));
}

/// The peer's name, without what a file system would refuse or take for a folder.
std::string peer_in_name(std::string_view peer) {
    std::size_t size = std::min(peer.size(), longest_peer_in_name);
    while (size > 0 && size < peer.size() && (peer[size] & 0xC0) == 0x80) --size;  // Not in the middle of a letter.
    std::string name(peer.substr(0, size));
    for (char& letter : name) {
        const bool reserved = std::string_view(R"(/\:*?"<>|)").find(letter) != std::string_view::npos;
        if (reserved || static_cast<unsigned char>(letter) < ' ') letter = '_';
    }
    return name.empty() ? name : "-" + name;
}

/// Null if the name is taken.
std::unique_ptr<formats::Writer> try_name(const std::filesystem::path& path, bool overwrite, std::uint64_t max_bytes) {
    try {
        return std::make_unique<formats::Writer>(path, overwrite, max_bytes);
    } catch (const formats::Error& error) {
        if (error.code() != Code::already_exists) throw;
        return nullptr;
    }
}

Destination first_free_name(const std::filesystem::path& folder, const std::string& stem, const std::string& extension,
                            std::uint64_t max_bytes) {
    for (int number = 1;; ++number) {
        const std::string name = number == 1 ? stem + extension : fmt::format("{}-{}{}", stem, number, extension);
        const std::filesystem::path path = folder / formats::path_from_text(name);
        if (auto writer = try_name(path, false, max_bytes)) return {path, std::move(writer)};
    }
}

}  // namespace

Destination make_destination(const std::filesystem::path& asked, const RecorderOptions& options,
                             std::string_view peer) {
    using formats::path_text;
    const std::filesystem::path folder = asked.parent_path();
    std::error_code error;
    if (!folder.empty()) std::filesystem::create_directories(folder, error);
    if (error) {
        throw formats::Error(Code::io, fmt::format("{}: cannot make its folder: {}; choose another place",
                                                   path_text(asked), error.message()));
    }
    if (!asked.empty() && !asked.has_filename()) {
        // One match must not crowd out all the others.
        const std::uint64_t most = options.max_folder_bytes - options.max_folder_bytes / 2;
        const bool is_tighter = most != 0 && (options.max_bytes == 0 || most < options.max_bytes);
        Destination made = first_free_name(folder, time_in_name() + peer_in_name(peer), ".fprec",
                                           is_tighter ? most : options.max_bytes);
        made.in_folder = true;
        return made;
    }
    if (auto writer = try_name(asked, options.overwrite, options.max_bytes)) return {asked, std::move(writer)};

    Destination beside = first_free_name(folder, path_text(asked.stem()) + "-" + time_in_name(),
                                         path_text(asked.extension()), options.max_bytes);
    if (!options.overwrite) {
        beside.displaced = {Code::already_exists, path_text(asked) +
                                                      ": the file exists, and is left as it is; name a "
                                                      "folder, with a slash at its end, or set `overwrite`"};
    }
    return beside;
}

bool is_named_by_time(const std::filesystem::path& file) {
    const std::string stem = formats::path_text(file.stem());
    const auto fits = [](char wanted, char letter) {
        return wanted == '0' ? letter >= '0' && letter <= '9' : letter == wanted;
    };
    return file.extension() == ".fprec" &&
           std::ranges::equal(form_of_time, stem.substr(0, form_of_time.size()), fits) &&
           (stem.size() == form_of_time.size() || stem[form_of_time.size()] == '-');
}

bool has_its_given_name(const std::filesystem::path& file, std::string_view peer) {
    const std::string stem = formats::path_text(file.stem());
    const std::string given = stem.substr(0, form_of_time.size()) + peer_in_name(peer);
    const bool is_numbered =
        stem.starts_with(given + "-") && stem.find_first_not_of("0123456789", given.size() + 1) == std::string::npos;
    // A track with no name of its own has its file's.
    return stem == peer || stem == given || is_numbered;
}

}  // namespace forkpoint::detail
