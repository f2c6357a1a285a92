#include "tests/support/scratch.hpp"

#include <QTemporaryDir>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace forkpoint::test {

Scratch::Scratch() {
    QTemporaryDir folder;
    if (!folder.isValid()) throw std::runtime_error(folder.errorString().toStdString());
    folder.setAutoRemove(false);
    path_ = folder.path().toStdString();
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

std::filesystem::path source_dir() {
    return FORKPOINT_SOURCE_DIR;
}

std::filesystem::path binary_dir() {
    return FORKPOINT_BINARY_DIR;
}

}  // namespace forkpoint::test
