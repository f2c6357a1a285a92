#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace forkpoint::test {

/// A fresh folder, removed with its contents on destruction.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view content);

/// A symbolic link, or on Windows, where that takes a privilege, a copy.
void link_or_copy(const std::filesystem::path& file, const std::filesystem::path& name);

/// The root of the checkout.
std::filesystem::path source_dir();
/// The root of the build tree.
std::filesystem::path binary_dir();

}  // namespace forkpoint::test
