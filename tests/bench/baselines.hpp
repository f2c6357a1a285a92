#pragma once

// What a programmer would write without Forkpoint. Each acts once for every pass.

#include <forkpoint/detail/observer.hpp>

#include "samples/coin_chase/game.hpp"
#include "samples/swarm/game.hpp"
#include "tests/bench/bench.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace forkpoint::bench {

/// Copies the state into a pre-touched 64 MB ring.
class RingCopy : public detail::Observer {
public:
    explicit RingCopy(const swarm::World& world) : world_(world) {}
    void on_save(Frame frame, std::uint32_t slot) override;

private:
    const swarm::World& world_;
    Bytes ring_ = Bytes(std::size_t{64} << 20, std::byte{1});
    std::size_t offset_ = 0;
};

/// Dumps the state as JSON into a SQLite row, with a prepared statement and a commit every 60 rows.
class NaiveLog : public detail::Observer {
public:
    NaiveLog(const std::filesystem::path& file, std::function<std::string()> dump);
    ~NaiveLog() override;
    NaiveLog(const NaiveLog&) = delete;
    NaiveLog& operator=(const NaiveLog&) = delete;
    void on_save(Frame frame, std::uint32_t slot) override;

private:
    void execute(const char* sql);

    std::function<std::string()> dump_;
    sqlite3* database_ = nullptr;
    sqlite3_stmt* insert_ = nullptr;
    int rows_ = 0;
};

std::string json_of(const swarm::World& world);
std::string json_of(const coin_chase::World& world);

}  // namespace forkpoint::bench
