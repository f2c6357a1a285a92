#pragma once

#include "formats/base/output_file.hpp"
#include "formats/recording/tables.hpp"

namespace forkpoint::formats::recording {

/// A stranger's file, opened for reading. The file itself is never changed.
class File {
public:
    /// Throws Error unless there is a file to read. Messages call it `name`. If a commit was interrupted, what is
    /// opened is a temporary copy on which the commit has been undone.
    File(const std::filesystem::path& path, std::string name);

    /// Throws Code::unsupported for a foreign or too-new file, and Code::damaged, with the bare cause as its message,
    /// for one that is cut short or whose tables are not ours.
    void verify();

    Database& database() { return *database_; }
    const std::string& name() const { return name_; }
    /// What is really read.
    const std::filesystem::path& path() const { return path_; }
    std::uintmax_t size() const;
    bool journal_recovered() const { return copy_ != nullptr; }

private:
    void verify_header();
    void recover_journal();

    std::filesystem::path path_;
    std::string name_;
    std::unique_ptr<TemporaryFolder> copy_;
    std::optional<Database> database_;
};

/// A number in SQLite's own structures, which are big-endian.
std::uint32_t big_endian(ByteView bytes, std::size_t offset, std::size_t size);
/// The page size that a SQLite header states.
std::size_t stated_page_bytes(ByteView header);

}  // namespace forkpoint::formats::recording
