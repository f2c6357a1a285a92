#pragma once

#include <array>
#include <filesystem>
#include <forkpoint/types.hpp>
#include <map>
#include <memory>
#include <variant>

#include "formats/base/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace forkpoint::formats::recording {

/// NULL, INTEGER, TEXT or BLOB.
using Cell = std::variant<std::monostate, std::int64_t, std::string, Bytes>;
using Row = std::vector<Cell>;

/// A read-only connection met the journal of an interrupted commit.
class HotJournal : public Error {
public:
    using Error::Error;
};

/// A SQLite connection that trusts nothing in its file. For one thread at a time. Calls throw Error.
class Database {
public:
    enum class Access : std::uint8_t { read, write };

    /// Messages call the file `name`.
    Database(const std::filesystem::path& path, std::string name, Access access);

    /// Runs one statement, which stays prepared. `visit` may take each row, and returns false to stop. Outside a
    /// transaction the file is locked for this call only.
    void run(const std::string& sql, const Row& parameters = {}, const std::function<bool(Row&)>& visit = {});
    /// Runs `work` in a transaction, which is rolled back if it throws.
    void transaction(const std::function<void()>& work);

    /// The first bytes of the file, with zeros for those it lacks. This takes no lock.
    std::array<std::byte, 100> header();

private:
    struct Closer {
        void operator()(sqlite3* connection) const;
        void operator()(sqlite3_stmt* statement) const;
    };

    void check(int result) const;

    std::string name_;
    Access access_;
    std::unique_ptr<sqlite3, Closer> connection_;
    std::map<std::string, std::unique_ptr<sqlite3_stmt, Closer>> statements_;
};

}  // namespace forkpoint::formats::recording
