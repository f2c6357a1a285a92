#include "formats/base/output_file.hpp"

#include <fmt/format.h>

#include <csignal>
#include <forkpoint/detail/record.hpp>
#include <fstream>

#include "formats/base/claim.hpp"
#include "formats/base/error.hpp"
#include "formats/base/path_text.hpp"
#include "formats/base/replace_file.hpp"

namespace forkpoint::formats {
namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path path, const std::vector<fs::path>& inputs, bool overwrite)
    : path_(std::move(path)), overwrite_(overwrite) {
    const std::string name = path_text(path_);
    std::error_code ignored;
    const auto lies_in = [&](const fs::path& inner, const fs::path& outer) {
        for (fs::path each = fs::absolute(inner, ignored); each.has_relative_path(); each = each.parent_path()) {
            if (fs::equivalent(each, outer, ignored)) return true;
        }
        return false;
    };
    const bool holds_tracks = path_.extension() == ".fprec" || path_.extension() == ".jsonl";
    for (const fs::path& input : inputs) {
        if ((fs::is_regular_file(path_, ignored) && lies_in(input, path_)) ||
            (holds_tracks && fs::exists(path_, ignored) && lies_in(path_, input))) {
            throw Error(Code::invalid_argument, name + ": this is one of the inputs; choose another output file");
        }
    }
    if (fs::exists(path_, ignored)) {
        if (!fs::is_regular_file(path_, ignored)) {
            throw Error(Code::invalid_argument, name + ": this is not an ordinary file; choose another output file");
        }
        refuse_to_replace();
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
    fs::remove(fs::path(temporary_) += "-journal", ignored);
}

void OutputFile::refuse_to_replace() const {
    const std::string name = path_text(path_);
    if (is_being_written(path_)) {
        throw Error(Code::already_exists, name + ": a running game is recording into it; choose another name");
    }
    if (!overwrite_)
        throw Error(Code::already_exists, name + ": the file exists; choose another name, or pass --force");
}

void OutputFile::fill(const std::function<void()>& job) const {
    try {
        job();
    } catch (const Error& error) {
        const std::string hidden = path_text(temporary_);
        std::string message = error.what();
        const std::size_t at = message.find(hidden);
        if (at == std::string::npos) throw;
        throw Error(error.code(), message.replace(at, hidden.size(), path_text(path_)));
    }
}

void OutputFile::publish() {
    std::error_code error;
    if (fs::is_regular_file(path_, error)) refuse_to_replace();
    // SQLite would play the journal of a replaced recording into the new one.
    fs::remove(fs::path(path_) += "-journal", error);
    error = replace_file(temporary_, path_);
    if (!error) return;
    throw Error(Code::io, fmt::format("{}: cannot write there: {}{}", path_text(path_), error.message(),
                                      on_windows ? "; close any program that has it open" : ""));
}

void write_whole(OutputFile& file, const std::function<void(std::ostream&)>& write) {
    file.fill([&] {
        std::ofstream stream(file.temporary(), std::ios::binary);
        write(stream);
        stream.close();
        if (stream) return;
        const std::string cause = std::generic_category().message(errno);
        throw Error(Code::io, fmt::format("{}: the file could not be written: {}", path_text(file.temporary()), cause));
    });
    file.publish();
}

void write_whole(const fs::path& path, const std::function<void(std::ostream&)>& write) {
    OutputFile file(path, {}, true);
    write_whole(file, write);
}

void survive_file_size_limit() {
#ifdef SIGXFSZ
    // Unlike an ignored signal, a handler is not passed on to the games that the tools start.
    struct sigaction action = {};
    action.sa_handler = [](int) {};
    action.sa_flags = SA_RESTART;
    sigaction(SIGXFSZ, &action, nullptr);
#endif
}

TemporaryFolder::TemporaryFolder() {
    std::error_code error;
    path_ = fs::temp_directory_path(error) / fmt::format("forkpoint-{:016x}", detail::new_track_id());
    if (!error && fs::create_directory(path_, error)) fs::permissions(path_, fs::perms::owner_all, error);
    if (!error) return;
    throw Error(Code::io, fmt::format("cannot make a temporary folder: {}; check {}", error.message(),
                                      on_windows ? "TMP" : "TMPDIR"));
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace forkpoint::formats
