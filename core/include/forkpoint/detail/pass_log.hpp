#pragma once

// The flat form of a pass. The game thread fills it without allocating, and it can be queued with memcpy.

#include <array>
#include <forkpoint/detail/record.hpp>
#include <source_location>

namespace forkpoint::detail {

/// Part of a pass's arena.
struct Slice {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
    ByteView in(ByteView arena) const { return arena.subspan(offset, size); }
};

/// A source line as the compiler gave it. `file` is null or lives as long as the process.
struct RawSite {
    const char* file = nullptr;
    std::uint32_t line = 0;
    static RawSite of(const std::source_location& where) { return {where.file_name(), where.line()}; }
};

struct RawInput {
    Player player = 0;
    Slice data;
};

/// A TickRecord that points into an arena. `schema` is null or lives as long as the process.
struct RawRecord {
    RecordKind kind = RecordKind::query;
    Player player = 0;
    RawSite site;
    std::uint64_t value = 0;
    std::uint64_t bound = 0;
    const SchemaPtr* schema = nullptr;
    Slice name;
    Slice data;
};

/// The inputs of one tick, sorted by player.
struct InputsView {
    std::span<const RawInput> players;
    ByteView arena;
};

struct PassView {
    Frame frame = 0;
    std::span<const RawInput> inputs;
    std::span<const RawRecord> records;
    ByteView arena;
    Slice context;
    Slice outside_write;
};

/// Collects one pass. Its buffers keep their capacity from pass to pass.
struct PassLog {
    Frame frame = 0;
    std::vector<RawInput> inputs;
    std::vector<RawRecord> records;
    Bytes arena;
    Slice context;
    Slice outside_write;

    void reset(Frame next);
    Slice store(ByteView bytes);
    void add_input(Player player, ByteView data) { inputs.push_back({player, store(data)}); }
    void add_draw(std::uint64_t value, std::uint64_t bound, RawSite site);
    /// Keeps the value's hash, and the value too if it is small.
    void add_checkpoint(std::string_view name, const SchemaPtr* schema, ByteView value, RawSite site);
    /// For an event or a hint.
    RawRecord& add_named(RecordKind kind, std::string_view name, const SchemaPtr* schema, ByteView data, RawSite site);

    InputsView inputs_view() const { return {inputs, arena}; }
    PassView view() const { return {frame, inputs, records, arena, context, outside_write}; }
};

/// Where this thread's generators report their draws. Null outside a tick.
inline thread_local PassLog* running_pass = nullptr;

/// Holds the draws that one game makes between two ticks, for the pass that follows. It keeps a bounded number.
class OutsideDraws {
public:
    /// For a generator that no tick is listening to. It waits on this thread for the game that watches it.
    static void report(const void* generator, std::uint64_t value, std::uint64_t bound, RawSite site);

    /// Says where the generators of the game's state lie.
    void watch(std::span<const void* const> generators);
    /// For a generator of the game's own.
    void add(std::uint64_t value, std::uint64_t bound, RawSite site);
    void move_into(PassLog& pass);
    /// A load has undone them.
    void drop();

private:
    struct Draw {
        const void* generator = nullptr;
        std::uint64_t value = 0;
        std::uint64_t bound = 0;
        RawSite site;
    };
    struct Draws {
        std::array<Draw, 64> held;
        std::size_t count = 0;
    };

    static Draws& unclaimed();
    void claim();

    std::vector<const void*> generators_;
    Draws own_;
};

/// Turns flat passes into owned ones, away from the hot path.
class PassExpander {
public:
    /// Source paths are stored relative to `source_root`. Of a path that leads elsewhere, only the file's name is
    /// kept, because folders leak user names.
    explicit PassExpander(std::string source_root = {});

    /// `order` is left 0. Without `records`, only inputs, context and the guard's finding are taken.
    Step expand(const PassView& pass, bool records = true);
    SitePtr site(RawSite raw);
    static Inputs inputs(const InputsView& view);

private:
    std::string source_root_;
    std::map<std::pair<std::uintptr_t, std::uint32_t>, SitePtr> sites_;
};

}  // namespace forkpoint::detail
