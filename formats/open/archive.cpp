#include "formats/open/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <memory>

#include "core/state/value.hpp"
#include "formats/base/first_bytes.hpp"
#include "formats/base/path_text.hpp"
#include "formats/base/platform.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/open/archive_names.hpp"

namespace forkpoint::formats {
namespace {

constexpr std::size_t archive_block_bytes = std::size_t{1} << 16;
constexpr std::size_t longest_unpacked_name = 120;

bool is_gzipped_recording(const std::filesystem::path& file) {
    if (in_lower_case(path_text(file.filename())).ends_with(".fprec.gz")) return true;
    if (!first_bytes(file, 2).value_or("").starts_with("\x1f\x8b")) return false;
    std::string start(sqlite_magic.size(), '\0');
    try {
        FileBytes(file).read(start);
    } catch (const Error&) {
        // Reading it as a log tells what is wrong with it.
    }
    return start == sqlite_magic;
}

bool leaves_its_folder(std::string name) {
    std::ranges::replace(name, '\\', '/');
    const bool has_drive = name.size() > 2 && name[1] == ':' && name[2] == '/';
    return name.starts_with('/') || has_drive || ('/' + name + '/').find("/../") != std::string::npos;
}

/// As CON and com1.log do, in any folder of Windows.
bool names_a_device(std::string_view name) {
    std::string stem = in_lower_case(std::string(name.substr(0, name.find('.'))));
    stem.erase(stem.find_last_not_of(' ') + 1);
    constexpr std::string_view devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$"};
    const bool is_port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                         stem.back() >= '0' && stem.back() <= '9';
    return is_port || std::ranges::count(devices, stem) != 0;
}

/// The end of the name, which has the extension, in letters that every file system and every JSON file takes.
std::string harmless_name(std::string_view name) {
    std::string safe(name.substr(name.size() - std::min(name.size(), longest_unpacked_name)));
    const auto is_odd = [](char c) {
        return c < ' ' || c > '~' || std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos;
    };
    std::ranges::replace_if(safe, is_odd, '_');
    if (safe.find_first_not_of(". ") == std::string::npos) return "_";
    return on_windows && names_a_device(safe) ? '_' + safe : safe;
}

class Unpacker {
public:
    Unpacker(std::filesystem::path folder, std::uint64_t& budget, const Progress& progress)
        : folder_(std::move(folder)), budget_(budget), progress_(progress), block_(archive_block_bytes) {}

    Unpacked run(const std::filesystem::path& file) {
        archive_read_support_filter_gzip(reader_.get());
        const bool holds_one_file = is_gzipped_recording(file);
        if (holds_one_file) {
            archive_read_support_format_raw(reader_.get());
        } else {
            archive_read_support_format_zip(reader_.get());
            archive_read_support_format_7zip(reader_.get());
            archive_read_support_format_tar(reader_.get());
        }
        int status = ArchiveNames::open(*reader_, file, archive_block_bytes);
        archive_entry* entry = nullptr;
        while (result_.failure.empty() && status >= ARCHIVE_WARN &&
               (status = archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF) {
            if (status < ARCHIVE_WARN) continue;
            const std::string name =
                holds_one_file ? path_text(file.stem()) : ArchiveNames::name_of(*entry).value_or("unnamed");
            if (leaves_its_folder(name)) {
                std::error_code ignored;
                std::filesystem::remove_all(folder_, ignored);
                return {{},
                        fmt::format("the name {} leaves the archive's folder, so nothing in it is trusted",
                                    detail::quoted_text(name.substr(0, longest_unpacked_name)))};
            }
            if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry)) continue;
            if (std::cmp_greater(archive_entry_size(entry), budget_)) result_.failure = unpacks_too_far();
            if (result_.failure.empty()) take(name);
        }
        if (status < ARCHIVE_WARN && result_.failure.empty()) result_.failure = "cannot unpack the archive: " + cause();
        return std::move(result_);
    }

private:
    std::string cause() const {
        const char* text = archive_error_string(reader_.get());
        return text ? text : "it breaks off";
    }

    std::filesystem::path place_for(const std::string& name) {
        const std::size_t slash = name.find_last_of("/\\") + 1;
        const std::string leaf = harmless_name(std::string_view(name).substr(slash));
        const std::string_view above = std::string_view(name).substr(0, std::max<std::size_t>(slash, 1) - 1);
        const std::string home = harmless_name(above.substr(above.find_last_of("/\\") + 1));
        const auto place = [&](std::size_t number) { return folder_ / std::to_string(number) / home / leaf; };
        std::filesystem::path file =
            place(folders_.try_emplace(std::string(above), result_.entries.size()).first->second);
        std::error_code ignored;
        if (std::filesystem::exists(file, ignored)) file = place(result_.entries.size());
        std::filesystem::create_directories(file.parent_path(), ignored);
        return file;
    }

    void take(const std::string& name) {
        if (result_.entries.size() == most_archive_entries) {
            result_.failure =
                fmt::format("the archive holds more than {} files; unpack it yourself", most_archive_entries);
            return;
        }
        ArchiveEntry entry{name, place_for(name)};
        std::ofstream out(entry.file, std::ios::binary);
        la_ssize_t count = 0;
        while (out && (count = archive_read_data(reader_.get(), block_.data(), block_.size())) > 0) {
            report_progress(progress_, "Unpacking", 0);
            // An archive that hides its sizes shows its ratio long before it has used up its budget.
            const auto taken = static_cast<std::uint64_t>(archive_filter_bytes(reader_.get(), -1));
            written_ += static_cast<std::uint64_t>(count);
            const bool is_stream = archive_filter_count(reader_.get()) > 1;
            if (std::cmp_greater(count, budget_) ||
                (is_stream && written_ > std::max(bytes_always_unpacked, most_unpacked_ratio * taken)))
                break;
            budget_ -= static_cast<std::uint64_t>(count);
            out.write(block_.data(), count);
        }
        out.close();
        if (!out) throw Error(Code::io, path_text(folder_) + ": cannot unpack into this folder; check the free space");
        if (count != 0) {
            std::error_code ignored;
            std::filesystem::remove(std::exchange(entry.file, {}), ignored);
        }
        if (count > 0) {
            result_.failure = unpacks_too_far();
            return;
        }
        if (count < 0) entry.failure = "cannot unpack the file: " + cause();
        result_.entries.push_back(std::move(entry));
    }

    std::filesystem::path folder_;
    std::uint64_t& budget_;
    std::uint64_t written_ = 0;
    const Progress& progress_;
    std::vector<char> block_;
    ArchiveNames names_;
    std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
    /// The archive's folders, each with the number that stands for it.
    std::map<std::string, std::size_t> folders_;
    Unpacked result_;
};

}  // namespace

bool is_archive(const std::filesystem::path& file) {
    const std::string name = in_lower_case(path_text(file.filename()));
    constexpr std::string_view endings[] = {".zip", ".7z", ".tar", ".tar.gz", ".tgz"};
    return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); }) ||
           is_gzipped_recording(file);
}

std::uint64_t unpacking_budget(const std::filesystem::path& archive) {
    std::error_code missing;
    const std::uint64_t size = std::filesystem::file_size(archive, missing);
    return std::max(bytes_always_unpacked, missing ? 0 : most_unpacked_ratio * size);
}

Unpacked unpack(const std::filesystem::path& archive, const std::filesystem::path& folder, std::uint64_t& budget,
                const Progress& progress) {
    return Unpacker(folder, budget, progress).run(archive);
}

}  // namespace forkpoint::formats
