#include "formats/open/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <algorithm>
#include <clocale>
#include <fstream>
#include <map>
#include <memory>

#include "formats/base/path_text.hpp"

namespace forkpoint::formats {
namespace {

constexpr std::size_t archive_block_bytes = std::size_t{1} << 16;
constexpr std::size_t longest_unpacked_name = 120;

std::string name_in_lower_case(const std::filesystem::path& file) {
    std::string name = path_text(file.filename());
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return name;
}

bool is_gzipped_recording(const std::filesystem::path& file) {
    return name_in_lower_case(file).ends_with(".fprec.gz");
}

/// libarchive gives names in the thread's character set, and none at all where that is ASCII and they are not.
class Utf8Names {
public:
    Utf8Names() : utf8_(newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(uselocale(utf8_)) {}
    ~Utf8Names() {
        uselocale(before_);
        if (utf8_) freelocale(utf8_);
    }
    Utf8Names(const Utf8Names&) = delete;
    Utf8Names& operator=(const Utf8Names&) = delete;

private:
    locale_t utf8_;
    locale_t before_;
};

/// The end of the name, which has the extension, in letters that every file system and every JSON file takes.
std::string harmless_name(std::string_view name) {
    std::string safe(name.substr(name.size() - std::min(name.size(), longest_unpacked_name)));
    const auto is_odd = [](char c) {
        return c < ' ' || c > '~' || std::string_view("/\\:*?\"<>|").find(c) != std::string_view::npos;
    };
    std::ranges::replace_if(safe, is_odd, '_');
    return safe.find_first_not_of('.') == std::string::npos ? "_" : safe;
}

class Unpacker {
public:
    Unpacker(std::filesystem::path folder, std::uint64_t& budget, const Progress& progress)
        : folder_(std::move(folder)), budget_(budget), progress_(progress), block_(archive_block_bytes) {}

    Unpacked run(const std::filesystem::path& file) {
        archive_read_support_filter_gzip(reader_.get());
        if (is_gzipped_recording(file)) {
            archive_read_support_format_raw(reader_.get());
        } else {
            archive_read_support_format_zip(reader_.get());
            archive_read_support_format_7zip(reader_.get());
            archive_read_support_format_tar(reader_.get());
        }
        int status = archive_read_open_filename(reader_.get(), path_text(file).c_str(), archive_block_bytes);
        archive_entry* entry = nullptr;
        while (result_.failure.empty() && status >= ARCHIVE_WARN &&
               (status = archive_read_next_header(reader_.get(), &entry)) != ARCHIVE_EOF) {
            if (status < ARCHIVE_WARN || archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry))
                continue;
            const char* name = archive_entry_pathname(entry);
            take(is_gzipped_recording(file) ? path_text(file.stem()) : name ? name : "unnamed");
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
        std::size_t number = folders_.try_emplace(name.substr(0, slash), result_.entries.size()).first->second;
        std::error_code ignored;
        if (std::filesystem::exists(folder_ / std::to_string(number) / leaf, ignored)) number = result_.entries.size();
        std::filesystem::create_directories(folder_ / std::to_string(number), ignored);
        return folder_ / std::to_string(number) / leaf;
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
            if (std::cmp_greater(count, budget_)) break;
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
            result_.failure =
                fmt::format("the archive unpacks to more than {} times its size; if that is right, unpack it yourself",
                            most_unpacked_ratio);
            return;
        }
        if (count < 0) entry.failure = "cannot unpack the file: " + cause();
        result_.entries.push_back(std::move(entry));
    }

    std::filesystem::path folder_;
    std::uint64_t& budget_;
    const Progress& progress_;
    std::vector<char> block_;
    Utf8Names names_;
    std::unique_ptr<archive, int (*)(archive*)> reader_{archive_read_new(), archive_read_free};
    /// The archive's folders, each with the number that stands for it.
    std::map<std::string, std::size_t> folders_;
    Unpacked result_;
};

}  // namespace

bool is_archive(const std::filesystem::path& file) {
    const std::string name = name_in_lower_case(file);
    constexpr std::string_view endings[] = {".zip", ".7z", ".tar", ".tar.gz", ".tgz", ".fprec.gz"};
    return std::ranges::any_of(endings, [&](std::string_view ending) { return name.ends_with(ending); });
}

Unpacked unpack(const std::filesystem::path& archive, const std::filesystem::path& folder, std::uint64_t& budget,
                const Progress& progress) {
    return Unpacker(folder, budget, progress).run(archive);
}

}  // namespace forkpoint::formats
