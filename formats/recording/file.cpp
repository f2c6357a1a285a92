#include "formats/recording/file.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/hash.hpp>
#include <fstream>

namespace forkpoint::formats::recording {
namespace {

// Offsets in the headers of a database and of a journal, from https://sqlite.org/fileformat2.html.
constexpr std::size_t header_page_size = 16;
constexpr std::size_t header_read_version = 19;
constexpr std::size_t header_page_count = 28;
constexpr std::size_t header_user_version = 60;
constexpr std::size_t header_application_id = 68;
constexpr std::size_t journal_page_count = 16;
constexpr std::size_t journal_page_size = 24;
constexpr std::string_view sqlite_magic{"SQLite format 3\0", 16};
constexpr std::string_view journal_magic = "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7";
constexpr std::uint32_t write_ahead_version = 2;

void require_ordinary_file(const std::filesystem::path& path, const std::string& name) {
    using std::filesystem::file_type;
    std::error_code error;
    const file_type type = std::filesystem::status(path, error).type();
    if (type == file_type::not_found) throw Error(Code::not_found, name + ": there is no such file; check the path");
    if (error) throw Error(Code::io, fmt::format("{}: cannot read the file: {}", name, error.message()));
    if (type == file_type::directory) {
        throw Error(Code::invalid_argument, name + ": this is a folder; name the .fprec files in it");
    }
    if (type != file_type::regular) {
        throw Error(Code::invalid_argument, name + ": this is not an ordinary file; save the recording to one first");
    }
    if (std::filesystem::file_size(path, error) == 0) {
        throw Error(Code::unsupported, name + ": the file is empty; record again, or ask for another copy");
    }
}

/// Whether a recorder could have left this journal. SQLite deletes the file that a journal's trailer names, and
/// grows the database to the size that its header gives. Ours have no trailer, and recordings never shrink.
bool is_plain_journal(const std::filesystem::path& path, std::uintmax_t database_bytes) {
    std::ifstream in(path, std::ios::binary);
    std::string header(28, '\0');
    std::string trailer(journal_magic.size(), '\0');
    in.read(header.data(), std::ssize(header));
    in.seekg(-std::ssize(trailer), std::ios::end).read(trailer.data(), std::ssize(trailer));
    const std::uintmax_t pages = big_endian(detail::bytes_of(header), journal_page_count, 4);
    const std::uintmax_t page_size = big_endian(detail::bytes_of(header), journal_page_size, 4);
    return in && trailer != journal_magic && page_size != 0 && pages * page_size <= database_bytes;
}

}  // namespace

std::uint32_t big_endian(ByteView bytes, std::size_t offset, std::size_t size) {
    std::uint32_t value = 0;
    for (const std::byte byte : bytes.subspan(offset, size)) value = value << 8 | static_cast<std::uint32_t>(byte);
    return value;
}

std::size_t stated_page_bytes(ByteView header) {
    const std::size_t stated = big_endian(header, header_page_size, 2);
    return stated == 1 ? 65536 : stated;
}

File::File(const std::filesystem::path& path, std::string name) : path_(path), name_(std::move(name)) {
    require_ordinary_file(path, name_);
    database_.emplace(path, name_, Database::Access::read);
    try {
        verify_header();
        database_->run("PRAGMA schema_version");
    } catch (const HotJournal&) {
        recover_journal();
    } catch (const Error& error) {
        // These are for verify() to report: a file that fails it may still be salvaged.
        if (error.code() != Code::damaged && error.code() != Code::unsupported) throw;
    }
}

std::uintmax_t File::size() const {
    std::error_code error;
    const std::uintmax_t bytes = std::filesystem::file_size(path_, error);
    return error ? 0 : bytes;
}

void File::verify_header() {
    const auto header = database_->header();
    if (!detail::text_of(header).starts_with(sqlite_magic)) {
        throw Error(Code::unsupported,
                    name_ + ": this is not a Forkpoint recording; use the file that the game recorded");
    }
    if (size() < header.size()) throw Error(Code::damaged, "it is cut short within its header");
    if (big_endian(header, header_application_id, 4) != application_id) {
        throw Error(Code::unsupported,
                    name_ + ": this SQLite database is not a Forkpoint recording; use the file that the game recorded");
    }
    const std::uint32_t format = big_endian(header, header_user_version, 4);
    if (format > format_version) {
        throw Error(Code::unsupported,
                    fmt::format("{}: recorded with format {}, this build reads up to {}; update Forkpoint", name_,
                                format, format_version));
    }
    if (format == 0) throw Error(Code::damaged, "its header names no format");
    // Even reading such a file makes files beside it.
    if (big_endian(header, header_read_version, 1) == write_ahead_version) {
        throw Error(Code::unsupported, name_ +
                                           ": another program switched this recording to WAL mode; run "
                                           "`PRAGMA journal_mode = DELETE` on it with sqlite3");
    }
}

void File::verify() {
    verify_header();
    try {
        verify_tables(*database_);
    } catch (const Error& error) {
        const auto header = database_->header();
        const std::uintmax_t stated =
            std::uintmax_t{big_endian(header, header_page_count, 4)} * stated_page_bytes(header);
        if (error.code() != Code::damaged || stated <= size()) throw;
        throw Error(Code::damaged, fmt::format("it is cut short, with {} of its {} bytes", size(), stated));
    }
}

void File::recover_journal() {
    copy_ = std::make_unique<TemporaryFolder>();
    const std::filesystem::path copy = copy_->path() / "recovered.fprec";
    const std::filesystem::path journal = copy_->path() / "recovered.fprec-journal";
    try {
        // SQLite looks for the journal beside the file that a link leads to.
        const std::filesystem::path original = std::filesystem::canonical(path_);
        std::filesystem::copy_file(original, copy);
        std::filesystem::copy_file(std::filesystem::path(original) += "-journal", journal);
        for (const auto& file : {copy, journal}) std::filesystem::permissions(file, std::filesystem::perms::owner_all);
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(Code::io, fmt::format("{}: cannot copy the file and its journal to a temporary folder: {}", name_,
                                          error.code().message()));
    }
    if (!is_plain_journal(journal, size())) {
        throw Error(Code::unsupported, name_ + ": the -journal file beside it is not this recording's; move it away");
    }
    Database(copy, name_, Database::Access::write).run("PRAGMA schema_version");
    database_.emplace(copy, name_, Database::Access::read);
    path_ = copy;
}

}  // namespace forkpoint::formats::recording
