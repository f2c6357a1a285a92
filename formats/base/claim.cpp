#include "formats/base/claim.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <cstdio>

#if !defined(_WIN32)
#include <sys/stat.h>
#include <unistd.h>
#endif

#include "formats/base/error.hpp"
#include "formats/base/path_text.hpp"
#include "formats/base/system_cause.hpp"

namespace forkpoint::formats {
namespace {

Error cannot_write(const std::filesystem::path& path, int cause) {
    if (cause == EEXIST) {
        return {Code::already_exists, path_text(path) + ": the file exists; choose another name, or remove it"};
    }
    return {Code::io, fmt::format("{}: cannot write the file: {}", path_text(path), system_cause(cause))};
}

Error still_written(const std::filesystem::path& path) {
    return {Code::already_exists, path_text(path) + ": a running game is recording into it; choose another name"};
}

void remove_old_file(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::remove(path, error);
    if (error) throw Error(Code::io, fmt::format("{}: cannot replace the file: {}", path_text(path), error.message()));
}

void require_file_name(const std::filesystem::path& path) {
    if (path.empty()) throw Error(Code::invalid_argument, "the recording needs a file name");
    std::error_code ignored;
    if (std::filesystem::exists(path, ignored) && !std::filesystem::is_regular_file(path, ignored)) {
        throw Error(Code::invalid_argument, path_text(path) + ": this is not an ordinary file; choose another name");
    }
}

}  // namespace

#if defined(F_OFD_SETLK)

namespace {

/// A lock that belongs to the handle and not to the process, on a byte just past those that SQLite locks.
struct flock mark() {
    struct flock lock {};
    lock.l_type = F_WRLCK;
    lock.l_whence = SEEK_SET;
    lock.l_start = 0x40000400;
    lock.l_len = 1;
    return lock;
}

bool is_at(int handle, const std::filesystem::path& path) {
    struct stat held {};
    struct stat named {};
    return fstat(handle, &held) == 0 && stat(path.c_str(), &named) == 0 && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

/// False if another writer has the file, or has replaced it since it was opened. Where the file system has no locks,
/// SQLite will say so.
bool put_mark(int handle, const std::filesystem::path& path) {
    struct flock lock = mark();
    return (fcntl(handle, F_OFD_SETLK, &lock) == 0 || (errno != EAGAIN && errno != EACCES)) && is_at(handle, path);
}

struct OpenHandle {
    int number;
    ~OpenHandle() {
        if (number >= 0) close(number);
    }
};

}  // namespace

Claim::Claim(const std::filesystem::path& path, bool overwrite) {
    require_file_name(path);
    std::error_code ignored;
    if (overwrite && std::filesystem::exists(std::filesystem::symlink_status(path, ignored))) {
        // The mark is held while the file is removed, so that two games that start together cannot both replace it.
        const OpenHandle old{open(path.c_str(), O_RDWR | O_CLOEXEC)};
        const bool gone = old.number < 0 && errno == ENOENT && !std::filesystem::is_symlink(path, ignored);
        if (old.number >= 0 ? !put_mark(old.number, path) : is_being_written(path)) throw still_written(path);
        if (!gone) remove_old_file(path);
    }
    OpenHandle made{open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666)};
    if (made.number < 0) throw cannot_write(path, errno);
    if (!put_mark(made.number, path)) throw still_written(path);
    std::swap(handle_, made.number);
}

Claim::~Claim() {
    close(handle_);
}

std::optional<std::filesystem::path> Claim::moved_from(const std::filesystem::path& known) const {
    if (is_at(handle_, known)) return {};
    std::error_code ignored;
    std::filesystem::path now = std::filesystem::read_symlink(fmt::format("/proc/self/fd/{}", handle_), ignored);
    return is_at(handle_, now) ? std::optional(std::move(now)) : std::nullopt;
}

bool is_being_written(const std::filesystem::path& path) {
    const OpenHandle file{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct flock lock = mark();
    return file.number >= 0 && fcntl(file.number, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

#else

// Windows itself refuses to remove or rename a file that SQLite has open.
Claim::Claim(const std::filesystem::path& path, bool overwrite) {
    require_file_name(path);
    if (overwrite) remove_old_file(path);
#if defined(_WIN32)
    std::FILE* made = _wfopen(path.c_str(), L"wbx");
#else
    std::FILE* made = std::fopen(path.c_str(), "wbx");
#endif
    if (!made) throw cannot_write(path, errno);
    std::fclose(made);
}

Claim::~Claim() = default;

std::optional<std::filesystem::path> Claim::moved_from(const std::filesystem::path& /*known*/) const {
    return {};
}

bool is_being_written(const std::filesystem::path& /*path*/) {
    return false;
}

#endif

}  // namespace forkpoint::formats
