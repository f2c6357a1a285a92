#include "formats/recording/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cerrno>

#include "formats/base/path_text.hpp"
#include "formats/base/platform.hpp"
#include "formats/base/system_cause.hpp"
#include "formats/codec/block.hpp"
#include "formats/recording/size_limit.hpp"

namespace forkpoint::formats::recording {
namespace {

/// A writer waits less than a reader: it keeps what it could not commit, and tries again.
constexpr int reader_patience_ms = 20'000;
constexpr int writer_patience_ms = 2'000;
constexpr int longest_row = codec::max_block_bytes + codec::max_block_bytes / 64;
constexpr int longest_sql = 100'000;

/// SQLite takes a file system without locks for a file that is locked, and only `errno` tells them apart.
template <int patience_ms>
int wait_for_lock(void* /*unused*/, int attempts) {
    constexpr int nap_ms = 5;
    if (errno == ENOLCK || attempts >= patience_ms / nap_ms) return 0;
    sqlite3_sleep(nap_ms);
    return 1;
}

/// SQLite refuses a longer path without saying why. It follows links first, and needs room for the journal's name.
void require_short_path(const std::filesystem::path& path, const std::string& name) {
    std::error_code ignored;
    const std::size_t bytes = path_text(std::filesystem::weakly_canonical(path, ignored)).size();
    const std::size_t most = sqlite3_vfs_find(nullptr)->mxPathname - std::string_view("-journal").size();
    if (bytes <= most) return;
    throw Error(Code::limit, fmt::format("{}: the whole path has {} bytes, and SQLite takes at most {}; use a folder "
                                         "with a shorter path",
                                         name, bytes, most));
}

int bind_cell(sqlite3_stmt* statement, int index, const Cell& cell) {
    if (const auto* number = std::get_if<std::int64_t>(&cell)) return sqlite3_bind_int64(statement, index, *number);
    if (const auto* text = std::get_if<std::string>(&cell)) {
        return sqlite3_bind_text64(statement, index, text->data(), text->size(), SQLITE_STATIC, SQLITE_UTF8);
    }
    if (const auto* blob = std::get_if<Bytes>(&cell)) {
        return blob->empty() ? sqlite3_bind_zeroblob(statement, index, 0)
                             : sqlite3_bind_blob64(statement, index, blob->data(), blob->size(), SQLITE_STATIC);
    }
    return sqlite3_bind_null(statement, index);
}

Cell column_cell(sqlite3_stmt* statement, int index) {
    const int type = sqlite3_column_type(statement, index);
    if (type == SQLITE_INTEGER) return std::int64_t{sqlite3_column_int64(statement, index)};
    if (type != SQLITE_TEXT && type != SQLITE_BLOB) return {};
    const auto* data = static_cast<const std::byte*>(sqlite3_column_blob(statement, index));
    const auto size = static_cast<std::size_t>(data ? sqlite3_column_bytes(statement, index) : 0);
    if (type == SQLITE_BLOB) return Bytes(data, data + size);
    return size == 0 ? std::string() : std::string(reinterpret_cast<const char*>(data), size);
}

}  // namespace

void Database::Closer::operator()(sqlite3* connection) const {
    sqlite3_close(connection);
}

void Database::Closer::operator()(sqlite3_stmt* statement) const {
    sqlite3_finalize(statement);
}

Database::Database(const std::filesystem::path& path, std::string name, Access access)
    : name_(std::move(name)), access_(access) {
    // SQLite gives relative names such as ":memory:" and "file:x" a meaning of their own.
    std::error_code ignored;
    const std::filesystem::path whole = std::filesystem::absolute(path, ignored);
    const std::string absolute = path_text(whole.empty() ? "." / path : whole);
    const int mode = access == Access::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE;
    require_short_path(path_from_text(absolute), name_);
    sqlite3* connection = nullptr;
    errno = 0;
    const int result =
        sqlite3_open_v2(absolute.c_str(), &connection, mode | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_EXRESCODE, nullptr);
    connection_.reset(connection);
    check(result);

    check(sqlite3_db_config(connection, SQLITE_DBCONFIG_DEFENSIVE, 1, nullptr));
    for (const int feature : {SQLITE_DBCONFIG_TRUSTED_SCHEMA, SQLITE_DBCONFIG_ENABLE_VIEW,
                              SQLITE_DBCONFIG_ENABLE_TRIGGER, SQLITE_DBCONFIG_DQS_DML, SQLITE_DBCONFIG_DQS_DDL}) {
        check(sqlite3_db_config(connection, feature, 0, nullptr));
    }
    check(sqlite3_drop_modules(connection, nullptr));
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH, longest_row);
    sqlite3_limit(connection, SQLITE_LIMIT_SQL_LENGTH, longest_sql);
    sqlite3_busy_handler(connection,
                         access == Access::read ? wait_for_lock<reader_patience_ms> : wait_for_lock<writer_patience_ms>,
                         nullptr);
    run("PRAGMA cell_size_check = ON");
}

void Database::run(const std::string& sql, const Row& parameters, const std::function<bool(Row&)>& visit) {
    auto& prepared = statements_[sql];
    // SQLite reports whatever it finds there, even for a failure that no system call caused.
    errno = 0;
    if (!prepared) {
        sqlite3_stmt* made = nullptr;
        check(sqlite3_prepare_v2(connection_.get(), sql.c_str(), -1, &made, nullptr));
        prepared.reset(made);
    }
    // Resetting the statement releases its lock.
    const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> running(prepared.get(), sqlite3_reset);
    sqlite3_stmt* statement = running.get();
    int index = 0;
    for (const Cell& parameter : parameters) check(bind_cell(statement, ++index, parameter));

    Row row;
    int result = SQLITE_OK;
    while ((result = sqlite3_step(statement)) == SQLITE_ROW) {
        if (!visit) continue;
        row.resize(sqlite3_column_count(statement));
        index = 0;
        for (Cell& cell : row) cell = column_cell(statement, index++);
        if (!visit(row)) return;
    }
    if (result != SQLITE_DONE) check(result);
}

void Database::transaction(const std::function<void()>& work) {
    const SizeLimitGuard guard;
    const auto roll_back = [&] { sqlite3_exec(connection_.get(), "ROLLBACK", nullptr, nullptr, nullptr); };
    run(access_ == Access::read ? "BEGIN" : "BEGIN EXCLUSIVE");
    try {
        work();
        if (access_ == Access::write) return run("COMMIT");
    } catch (...) {
        roll_back();
        throw;
    }
    roll_back();
}

// Through SQLite's own handle, because closing another one would drop this process's locks on the file.
std::array<std::byte, 100> Database::header() {
    std::array<std::byte, 100> bytes{};
    sqlite3_file* file = nullptr;
    check(sqlite3_file_control(connection_.get(), "main", SQLITE_FCNTL_FILE_POINTER, &file));
    const int result = file->pMethods->xRead(file, bytes.data(), static_cast<int>(bytes.size()), 0);
    if (result != SQLITE_IOERR_SHORT_READ) check(result);
    return bytes;
}

void Database::check(int result) const {
    if (result == SQLITE_OK) return;
    const char* verb = access_ == Access::read ? "read" : "write";
    const auto failure = [&](Code code, std::string_view cause) {
        return Error(code, fmt::format("{}: cannot {} the file: {}", name_, verb, cause));
    };
    if (result == SQLITE_READONLY_ROLLBACK) {
        throw HotJournal(Code::io, name_ + ": the game stopped or started anew while the file was open; open it again");
    }
    if (result == SQLITE_READONLY_DBMOVED) {
        throw failure(Code::io, "it was deleted, or moved to another disk, while it was being recorded");
    }
    if (result == SQLITE_READONLY_DIRECTORY)
        throw failure(Code::io, "its folder is read-only, and a commit needs a journal there");
    // SQLite does not keep the `errno` of a write that failed in a commit.
    const int system_error =
        result == SQLITE_IOERR_WRITE && !on_windows ? errno : sqlite3_system_errno(connection_.get());
    switch (result & 0xFF) {
        case SQLITE_NOMEM: throw failure(Code::limit, "there is not enough memory");
        case SQLITE_BUSY:
            if (errno == ENOLCK) throw failure(Code::io, system_cause(ENOLCK));
            throw failure(Code::timed_out, "another program keeps it locked; close that program");
        case SQLITE_FULL: throw failure(Code::io, "the disk is full");
        case SQLITE_IOERR:
        case SQLITE_CANTOPEN:
            if (result == SQLITE_IOERR_CORRUPTFS) break;
            throw failure(Code::io, system_error ? system_cause(system_error) : sqlite3_errstr(result));
        default: break;
    }
    if (access_ == Access::write) throw failure(Code::io, sqlite3_errmsg(connection_.get()));
    // SQLite's longer message may quote the file, and so holds a stranger's text.
    throw Error(Code::damaged, "its SQLite structure is broken");
}

}  // namespace forkpoint::formats::recording
