#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <vector>

namespace forkpoint::formats {

/// A file that appears whole or not at all: it is written under a temporary name beside its place.
class OutputFile {
public:
    /// Throws Error if `path` is one of `inputs` under any name, or a recording or log in one that is a folder, or if
    /// its folder is missing or unwritable. An existing file is refused unless `overwrite` is set and no game is
    /// recording into it.
    OutputFile(std::filesystem::path path, const std::vector<std::filesystem::path>& inputs, bool overwrite);
    /// Removes the temporary file unless it was published.
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// Where to write. Nothing exists there yet.
    const std::filesystem::path& temporary() const { return temporary_; }
    /// Runs a job that writes temporary(). An Error about that file is thrown on under the name that the user gave.
    void fill(const std::function<void()>& job) const;
    /// Throws Error if that fails, or if a file that may not be replaced has appeared in the meantime.
    void publish();

private:
    /// Throws Error unless the file that is there may be replaced.
    void refuse_to_replace() const;

    std::filesystem::path path_;
    std::filesystem::path temporary_;
    bool overwrite_;
};

/// Fills the file through a stream, and publishes it. Throws Error if not all of it could be written.
void write_whole(OutputFile& file, const std::function<void(std::ostream&)>& write);
/// The same for a file that may be replaced.
void write_whole(const std::filesystem::path& path, const std::function<void(std::ostream&)>& write);

/// Makes a write beyond `ulimit -f` fail like any other, where the system would end the process. This is for the
/// tools' main(): a library leaves a game's signals alone.
void survive_file_size_limit();

/// A private folder under the system's temporary one, removed with its contents on destruction.
class TemporaryFolder {
public:
    TemporaryFolder();
    ~TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace forkpoint::formats
