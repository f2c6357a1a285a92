#pragma once

#include <filesystem>
#include <vector>

namespace forkpoint::formats {

/// A file that appears whole or not at all: it is written under a temporary name beside its place.
class OutputFile {
public:
    /// Throws Error if `path` is one of `inputs` under any name, or if its folder is missing or unwritable. An
    /// existing file is refused unless `overwrite` is set.
    OutputFile(std::filesystem::path path, const std::vector<std::filesystem::path>& inputs, bool overwrite);
    /// Removes the temporary file unless it was published.
    ~OutputFile();
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;

    /// Where to write. Nothing exists there yet.
    const std::filesystem::path& temporary() const { return temporary_; }
    void publish();

private:
    std::filesystem::path path_;
    std::filesystem::path temporary_;
};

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
