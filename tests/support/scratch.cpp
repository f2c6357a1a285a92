#include "tests/support/scratch.hpp"

#include <fstream>
#include <random>
#include <sstream>
#include <stdexcept>

#include "formats/base/platform.hpp"

namespace forkpoint::test {

Scratch::Scratch() {
    std::random_device random;
    do {
        path_ = std::filesystem::temp_directory_path() / ("test-" + std::to_string(random()));
    } while (!std::filesystem::create_directory(path_));
    std::filesystem::permissions(path_, std::filesystem::perms::owner_all);
}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string read_file(const std::filesystem::path& path) {
    const std::ifstream in(path, std::ios::binary);
    if (!in) throw std::runtime_error("cannot read " + path.string());
    std::ostringstream content;
    content << in.rdbuf();
    return content.str();
}

void write_file(const std::filesystem::path& path, std::string_view content) {
    if (!(std::ofstream(path, std::ios::binary) << content)) throw std::runtime_error("cannot write " + path.string());
}

void link_or_copy(const std::filesystem::path& file, const std::filesystem::path& name) {
    if (formats::on_windows) return std::filesystem::copy(file, name);
    std::filesystem::create_symlink(file, name);
}

std::filesystem::path source_dir() {
    return std::filesystem::absolute(FORKPOINT_SOURCE_DIR).make_preferred();
}

std::filesystem::path binary_dir() {
    return std::filesystem::absolute(FORKPOINT_BINARY_DIR);
}

}  // namespace forkpoint::test
