#include "tests/bench/baselines.hpp"

#include <sqlite3.h>

#include <nlohmann/json.hpp>

namespace forkpoint::bench {

void RingCopy::on_save(Frame /*frame*/, std::uint32_t /*slot*/) {
    const ByteView state = std::as_bytes(std::span(world_.units));
    if (offset_ + state.size() > ring_.size()) offset_ = 0;
    std::memcpy(ring_.data() + offset_, state.data(), state.size());
    offset_ += state.size();
}

NaiveLog::NaiveLog(const std::filesystem::path& file, std::function<std::string()> dump) : dump_(std::move(dump)) {
    sqlite3_open(file.c_str(), &database_);
    execute("CREATE TABLE states(frame INTEGER, state TEXT); BEGIN");
    sqlite3_prepare_v2(database_, "INSERT INTO states VALUES(?, ?)", -1, &insert_, nullptr);
}

NaiveLog::~NaiveLog() {
    sqlite3_finalize(insert_);
    sqlite3_close(database_);
}

void NaiveLog::execute(const char* sql) {
    if (sqlite3_exec(database_, sql, nullptr, nullptr, nullptr) != SQLITE_OK) {
        throw std::runtime_error(sqlite3_errmsg(database_));
    }
}

void NaiveLog::on_save(Frame frame, std::uint32_t /*slot*/) {
    const std::string json = dump_();
    sqlite3_bind_int64(insert_, 1, frame);
    sqlite3_bind_text(insert_, 2, json.data(), static_cast<int>(json.size()), SQLITE_STATIC);
    if (sqlite3_step(insert_) != SQLITE_DONE) throw std::runtime_error(sqlite3_errmsg(database_));
    sqlite3_reset(insert_);
    if (++rows_ % 60 == 0) execute("COMMIT; BEGIN");
}

std::string json_of(const swarm::World& world) {
    nlohmann::json json;
    for (const swarm::Unit& unit : world.units) {
        nlohmann::json& entry = json["units"].emplace_back();
        entry["id"] = unit.id;
        entry["x"] = unit.x;
        entry["y"] = unit.y;
        entry["vx"] = unit.vx;
        entry["vy"] = unit.vy;
        entry["hp"] = unit.hp;
        entry["target"] = unit.target;
        entry["cooldown"] = unit.cooldown;
    }
    json["rng"] = world.rng.state();
    json["next_id"] = world.next_id;
    for (const swarm::Cursor& cursor : world.cursors) json["cursors"].push_back({cursor.x, cursor.y});
    return json.dump();
}

std::string json_of(const coin_chase::World& world) {
    const auto point = [](Point p) { return nlohmann::json{{"x", p.x.raw()}, {"y", p.y.raw()}}; };
    nlohmann::json json;
    for (const Point player : world.players) json["players"].push_back(point(player));
    json["coin"] = point(world.coin);
    json["scores"] = world.scores;
    json["rng"] = world.rng.state();
    return json.dump();
}

}  // namespace forkpoint::bench
