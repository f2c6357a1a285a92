#include "core/net/wire/evidence.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <numeric>

#include "core/state/value.hpp"

namespace forkpoint::net {
namespace {

using detail::FrameRecord;
using detail::SchemaPtr;

std::uint32_t position_in(std::vector<std::string>& table, const std::string& text) {
    auto found = std::find(table.begin(), table.end(), text);
    if (found == table.end()) found = table.insert(found, text);
    return static_cast<std::uint32_t>(found - table.begin()) + 1;
}

WireInputs pack_inputs(const detail::Inputs& inputs) {
    WireInputs packed;
    for (const detail::PlayerInput& input : inputs) packed.emplace_back(input.player, input.data);
    return packed;
}

WireTick pack_tick(const detail::Inputs& confirmed, const detail::Step& pass, Evidence& evidence) {
    WireTick tick{pack_inputs(confirmed), pack_inputs(pass.inputs), pass.outside_write};
    for (const detail::TickRecord& record : pass.records) {
        tick.records.push_back({.kind = static_cast<std::uint8_t>(record.kind),
                                .file = record.site ? position_in(evidence.files, record.site->file) : 0,
                                .line = record.site ? record.site->line : 0,
                                .name = record.name,
                                .player = record.player,
                                .value = record.value,
                                .bound = record.bound,
                                .schema = record.schema ? position_in(evidence.schemas, record.schema->text()) : 0,
                                .data = record.data});
    }
    return tick;
}

/// Turns the frames of one message back into records, and remembers whether anything was wrong with them.
class Unpacker {
public:
    Unpacker(const Evidence& evidence, const detail::TrackInfo& own) : files_(evidence.files), own_(own) {
        for (const std::string& text : evidence.schemas) {
            Result<SchemaPtr> schema = detail::Schema::parse(text);
            require(schema.ok());
            if (!ok_) return;
            schemas_.push_back(*schema);
        }
        for (const std::string& file : files_) require(file.size() <= max_path_bytes);
    }

    bool ok() const { return ok_; }

    FrameRecord frame(Frame number, WireFrame wire) {
        require(wire.adoption <= static_cast<std::uint8_t>(detail::Adoption::resync));
        require(fits(own_.state_schema, wire.state));
        FrameRecord record;
        record.head = {number, true, static_cast<detail::Adoption>(wire.adoption), detail::hash_bytes(wire.state),
                       wire.checksum};
        record.state = std::move(wire.state);
        if (!wire.tick) return record;

        record.inputs = inputs(std::move(wire.tick->confirmed));
        record.detailed = true;
        detail::Step& pass = record.steps.emplace_back();
        // Only final passes are relayed, so they are all of this track's schedule.
        pass.order = static_cast<std::uint64_t>(number);
        pass.inputs = inputs(std::move(wire.tick->used));
        pass.outside_write = std::move(wire.tick->outside_write);
        for (WireRecord& each : wire.tick->records) pass.records.push_back(tick_record(std::move(each)));
        return record;
    }

private:
    static constexpr std::size_t max_path_bytes = 512;

    static bool fits(const SchemaPtr& schema, ByteView bytes) { return !schema || detail::Value::open(*schema, bytes); }

    void require(bool condition) { ok_ = ok_ && condition; }

    detail::Inputs inputs(WireInputs&& wire) {
        detail::Inputs inputs;
        for (auto& [player, data] : wire) {
            require(inputs.empty() || inputs.back().player < player);
            require(fits(own_.input_schema, data));
            inputs.push_back({player, std::move(data)});
        }
        return inputs;
    }

    detail::TickRecord tick_record(WireRecord wire) {
        require(wire.kind <= static_cast<std::uint8_t>(detail::RecordKind::hint));
        require(wire.file <= files_.size() && wire.schema <= schemas_.size());
        if (!ok_) return {};
        const SchemaPtr schema = wire.schema == 0 ? nullptr : schemas_[wire.schema - 1];
        require(wire.data.empty() || fits(schema, wire.data));
        return {.kind = static_cast<detail::RecordKind>(wire.kind),
                .site = site(wire.file, wire.line),
                .name = std::move(wire.name),
                .player = wire.player,
                .value = wire.value,
                .bound = wire.bound,
                .schema = schema,
                .data = std::move(wire.data)};
    }

    detail::SitePtr site(std::uint32_t file, std::uint32_t line) {
        if (file == 0) return nullptr;
        detail::SitePtr& known = sites_[{file, line}];
        if (!known) known = std::make_shared<const detail::Site>(detail::Site{files_[file - 1], line});
        return known;
    }

    const std::vector<std::string>& files_;
    const detail::TrackInfo& own_;
    std::vector<SchemaPtr> schemas_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, detail::SitePtr> sites_;
    bool ok_ = true;
};

}  // namespace

void pack_evidence(const detail::TrackInfo& info, std::vector<FrameRecord> frames, Evidence& evidence) {
    evidence.track = {.id = info.id,
                      .game_version = info.setup.game_version,
                      .build_id = info.setup.build_id,
                      .options = info.setup.options,
                      .environment = info.environment,
                      .seed = info.seed,
                      .prediction_window = info.prediction_window,
                      .guard = info.guard,
                      .rollback = info.rollback,
                      .state_complete = info.state_complete,
                      .loadable = info.loadable};
    evidence.from = frames.empty() ? 0 : frames.front().head.frame;
    for (FrameRecord& frame : frames) {
        WireFrame wire{static_cast<std::uint8_t>(frame.head.adoption), frame.head.checksum, std::move(*frame.state)};
        if (frame.inputs && frame.last_pass()) wire.tick = pack_tick(*frame.inputs, *frame.last_pass(), evidence);
        evidence.frames.push_back(std::move(wire));
    }
}

detail::TrackInfo unpack_track(const WireTrack& track, const detail::TrackInfo& own, const Seat& sender) {
    detail::TrackInfo info = own;
    info.id = track.id;
    info.origin = detail::Origin::relayed;
    info.setup.peer = peer_name(sender.number);
    info.setup.game_version = track.game_version;
    info.setup.build_id = track.build_id;
    info.setup.options = track.options;
    info.environment = track.environment;
    info.local_players = players_of(sender);
    info.seed = track.seed;
    info.prediction_window = track.prediction_window;
    info.light = false;
    info.guard = track.guard;
    info.rollback = track.rollback;
    info.state_complete = track.state_complete;
    info.loadable = track.loadable;
    return info;
}

std::optional<std::vector<FrameRecord>> unpack_frames(Evidence evidence, const detail::TrackInfo& own) {
    Unpacker unpacker(evidence, own);
    std::vector<FrameRecord> frames;
    for (std::size_t i = 0; i < evidence.frames.size() && unpacker.ok(); ++i) {
        frames.push_back(unpacker.frame(evidence.from + static_cast<Frame>(i), std::move(evidence.frames[i])));
    }
    if (!unpacker.ok()) return std::nullopt;
    return frames;
}

std::vector<Player> players_of(const Seat& seat) {
    std::vector<Player> players(seat.players);
    std::iota(players.begin(), players.end(), seat.first_player);
    return players;
}

}  // namespace forkpoint::net
