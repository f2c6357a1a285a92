#include <windows.h>

#include "formats/base/claim.hpp"
#include "formats/base/claim_errors.hpp"

namespace forkpoint::formats {
namespace {

constexpr DWORD share_all = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE;

/// Nobody else can read or write a locked byte, so the mark lies far beyond any file's end.
bool lock_mark(HANDLE file, DWORD flags) {
    OVERLAPPED place{};
    place.OffsetHigh = 0x100;
    return LockFileEx(file, flags, 0, 1, 0, &place) != 0;
}

/// Windows may take a while to release the locks of a handle that was closed.
void unlock_and_close(HANDLE file) {
    UnlockFile(file, 0, 0x100, 1, 0);
    CloseHandle(file);
}

/// SQLite and the C library open files in such a way that nobody can remove them meanwhile.
void remove_old_file(const std::filesystem::path& path) {
    if (is_being_written(path)) throw still_written(path);
    if (DeleteFileW(path.c_str()) != 0) return;
    const DWORD cause = GetLastError();
    if (cause == ERROR_FILE_NOT_FOUND || cause == ERROR_PATH_NOT_FOUND) return;
    if (cause != ERROR_SHARING_VIOLATION) throw cannot_replace(path, static_cast<int>(cause));
    throw Error(Code::already_exists, path_text(path) + ": another program has it open; choose another name");
}

}  // namespace

Claim::Claim(const std::filesystem::path& path, bool overwrite) {
    require_file_name(path);
    if (overwrite) remove_old_file(path);
    handle_ = CreateFileW(path.c_str(), GENERIC_READ | GENERIC_WRITE, share_all, nullptr, CREATE_NEW,
                          FILE_ATTRIBUTE_NORMAL, nullptr);
    if (handle_ == INVALID_HANDLE_VALUE) throw cannot_write(path, static_cast<int>(GetLastError()));
    // This waits for those who are asking about the mark. Where the disk has no locks, SQLite will say so.
    lock_mark(handle_, LOCKFILE_EXCLUSIVE_LOCK);
}

Claim::~Claim() {
    unlock_and_close(handle_);
}

// Windows does not move a file that SQLite has open, nor its folder.
std::optional<std::filesystem::path> Claim::moved_from(const std::filesystem::path& /*known*/) const {
    return {};
}

bool is_being_written(const std::filesystem::path& path) {
    HANDLE file = CreateFileW(path.c_str(), GENERIC_READ, share_all, nullptr, OPEN_EXISTING, 0, nullptr);
    if (file == INVALID_HANDLE_VALUE) return false;
    const bool is_marked = !lock_mark(file, LOCKFILE_FAIL_IMMEDIATELY) && GetLastError() == ERROR_LOCK_VIOLATION;
    unlock_and_close(file);
    return is_marked;
}

}  // namespace forkpoint::formats
