#include "core/session/simulation.hpp"

#include <utility>

#include "core/state/diff.hpp"

namespace forkpoint::detail {
namespace {

SchemaPtr session_schema(const Game& game) {
    SchemaBuilder builder;
    const TypeId root =
        builder.add({.fields = {{"$session", builder.add<SessionPart>()}, {"", game.describe(builder)}}});
    return builder.finish(root);
}

/// Routes this thread's draws into a log, and stops even if the tick throws.
class DrawScope {
public:
    explicit DrawScope(PassLog& log) : outer_(std::exchange(running_pass, &log)) {}
    ~DrawScope() { running_pass = outer_; }
    DrawScope(const DrawScope&) = delete;
    DrawScope& operator=(const DrawScope&) = delete;

private:
    PassLog* outer_;
};

}  // namespace

Simulation::Simulation(std::unique_ptr<Game> game, int tick_rate)
    : game_(std::move(game)), schema_(session_schema(*game_)) {
    context_.random = &part_.rng;
    context_.tick_rate = tick_rate;
}

void Simulation::encode(Bytes& shared, Bytes* local) {
    context_.encoder.fill(shared, local, [&] {
        put_value(part_, context_.encoder);
        game_->save(context_.encoder);
    });
}

void Simulation::decode(Decoder in) {
    outside_draws_.drop();
    get_value(part_, in);
    game_->load(in);
}

void Simulation::save(Frame frame, Snapshot& snapshot) {
    snapshot.frame = frame;
    encode(snapshot.shared, &snapshot.local);
    outside_draws_.watch(context_.encoder.generators());
    snapshot.checksum = game_->checksum();
}

void Simulation::load(const Snapshot& snapshot) {
    decode(snapshot.decoder());
}

Status Simulation::check(ByteView state) const {
    if (const Result<Value> value = Value::open(*schema_, state); !value) {
        return {value.status().code(), "the state does not fit this game: " + value.status().message()};
    }
    SessionPart part;
    Decoder in(state);
    get_value(part, in);
    if (std::ranges::adjacent_find(part.players, std::greater_equal()) == part.players.end()) return {};
    return {Code::damaged, "the state's players are not in ascending order"};
}

void Simulation::load_foreign(ByteView state) {
    decode(Decoder(state));
}

void Simulation::run(PassLog& log, std::vector<StoredQuery>& queries) {
    queries.clear();
    context_.log = &log;
    context_.queries = &queries;
    for (auto* list : {&context_.players, &context_.joined, &context_.left}) list->clear();
    for (const RawInput& input : log.inputs) context_.players.push_back(input.player);
    std::ranges::set_difference(context_.players, part_.players, std::back_inserter(context_.joined));
    std::ranges::set_difference(part_.players, context_.players, std::back_inserter(context_.left));
    part_.players = context_.players;
    outside_draws_.move_into(log);
    const DrawScope draws(log);
    game_->tick(context_);
}

std::vector<FieldDiff> Simulation::changes_since(const Snapshot& snapshot) {
    encode(now_, nullptr);
    return now_ == snapshot.shared ? std::vector<FieldDiff>{} : differences(snapshot.shared, now_);
}

std::vector<FieldDiff> Simulation::differences(ByteView before, ByteView after) const {
    const Result<Value> first = Value::open(*schema_, before);
    const Result<Value> second = Value::open(*schema_, after);
    std::vector<FieldDiff> fields;
    if (first && second) fields = diff_states(std::array{*first, *second}, {.limit = 100}).fields;
    // The bytes differ, so there must be something to show, even for a state beyond the limits of the diff.
    if (fields.empty()) fields.push_back({"state", Change::value, {"?", "?"}});
    return fields;
}

}  // namespace forkpoint::detail
