#pragma once

// The seam between a session's typed front and its engine, which works on bytes.

#include <forkpoint/detail/pass_log.hpp>
#include <forkpoint/fields.hpp>
#include <forkpoint/xorshift.hpp>

namespace forkpoint::detail {

/// Asks a stored query again: `stored` is its predicate and arguments.
using AskAgain = void (*)(ByteView stored, ByteView input, Encoder& answer);

struct StoredQuery {
    Player player = 0;
    RawSite site;
    AskAgain ask = nullptr;  ///< Null for a read of the whole input.
    Slice stored;
    Slice answer;
};

/// What a running tick reads and writes.
struct TickContext {
    PassLog* log = nullptr;
    std::vector<StoredQuery>* queries = nullptr;  ///< Their slices are in the log's arena.
    XorShift* random = nullptr;
    double tick_rate = 60;
    std::vector<Player> players;
    std::vector<Player> joined;
    std::vector<Player> left;
    Encoder encoder;
    Bytes scratch;

    template <class... T>
    ByteView encoded(const T&... values) {
        return encode_into(encoder, scratch, values...);
    }
};

class Game {
public:
    virtual ~Game() = default;

    virtual TypeId describe(SchemaBuilder& builder) const = 0;
    virtual void save(Encoder& out) const = 0;
    virtual void load(Decoder& in) = 0;
    virtual std::optional<std::uint64_t> checksum() const = 0;
    /// The inputs are in the context's log.
    virtual void tick(TickContext& context) = 0;

    virtual const SchemaPtr& input_schema() const = 0;
    virtual ByteView neutral_input() const = 0;
    virtual bool valid_input(ByteView input) const = 0;
    /// The result lasts until the next call.
    virtual ByteView guess(Player player, ByteView last_known, Frame age) = 0;
};

}  // namespace forkpoint::detail
