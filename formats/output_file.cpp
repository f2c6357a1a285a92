#include "formats/output_file.hpp"

#include <fmt/format.h>

#include <forkpoint/detail/record.hpp>
#include <fstream>

#include "formats/error.hpp"
#include "formats/path_text.hpp"

namespace forkpoint::formats {
namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path, const std::vector<fs::path>& inputs, bool overwrite) : path_(std::move(path)) {
    const std::string name = path_text(path_);
    std::error_code ignored;
    for (const fs::path& input : inputs) {
        if (fs::equivalent(input, path_, ignored)) {
            throw Error(Code::invalid_argument, name + ": this is one of the inputs; choose another output file");
        }
    }
    if (fs::exists(path_, ignored)) {
        if (!fs::is_regular_file(path_, ignored)) {
            throw Error(Code::invalid_argument, name + ": this is not an ordinary file; choose another output file");
        }
        if (!overwrite) {
            throw Error(Code::already_exists, name + ": the file exists; choose another name, or pass --force");
        }
    }
    temporary_ = path_.parent_path() / fmt::format(".forkpoint-{:016x}.part", detail::new_track_id());
    if (!std::ofstream(temporary_)) {
        throw Error(Code::io, fmt::format("{}: cannot write there: {}", name, std::generic_category().message(errno)));
    }
    fs::remove(temporary_, ignored);
}

OutputFile::~OutputFile() {
    std::error_code ignored;
    fs::remove(temporary_, ignored);
}

void OutputFile::publish() {
    std::error_code error;
    // SQLite would play the journal of a replaced recording into the new one.
    fs::remove(fs::path(path_) += "-journal", error);
    fs::rename(temporary_, path_, error);
    if (error) throw Error(Code::io, fmt::format("{}: cannot write there: {}", path_text(path_), error.message()));
}

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    path_ = fs::temp_directory_path(error) / fmt::format("forkpoint-{:016x}", detail::new_track_id());
    if (!error && fs::create_directory(path_, error)) fs::permissions(path_, fs::perms::owner_all, error);
    if (error) throw Error(Code::io, fmt::format("cannot make a temporary folder: {}; check TMPDIR", error.message()));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace forkpoint::formats
