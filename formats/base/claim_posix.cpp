#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "formats/base/claim.hpp"
#include "formats/base/claim_errors.hpp"

namespace forkpoint::formats {
namespace {

#if defined(F_OFD_SETLK)
constexpr int set_lock = F_OFD_SETLK;
constexpr int get_lock = F_OFD_GETLK;
#else
constexpr int set_lock = F_SETLK;
constexpr int get_lock = F_GETLK;
#endif

/// A lock on a byte just past those that SQLite locks. On Linux it belongs to the handle, and not to the process.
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
    return (fcntl(handle, set_lock, &lock) == 0 || (errno != EAGAIN && errno != EACCES)) && is_at(handle, path);
}

void remove_old_file(const std::filesystem::path& path) {
    std::error_code error;
    std::filesystem::remove(path, error);
    if (error) throw cannot_replace(path, error.value());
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
    handle_ = std::exchange(made.number, -1);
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
    lock.l_len = 0;  // A game under Wine has its mark further on.
    return file.number >= 0 && fcntl(file.number, get_lock, &lock) == 0 && lock.l_type != F_UNLCK;
}

}  // namespace forkpoint::formats
