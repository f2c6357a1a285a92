#pragma once

#include "inspector/blame/approach.hpp"
#include "inspector/symbols/program.hpp"
#include "inspector/tracer/process_facts.hpp"
#include "inspector/tracer/trace.hpp"

namespace forkpoint::blame {

struct Patch {
    Address address = 0;
    Bytes bytes;
};
using Patches = std::vector<Patch>;

/// A game that stands before the pass in question, and stays there. The tick is run in copies of it. Calls throw
/// formats::Error.
class Specimen {
public:
    /// Shares the other's program if the two have the same layout. Runs the tick to learn its result.
    Specimen(const Side& side, TracedRun run, std::uint64_t heap_gap, const Specimen* other, const Patience& patience);

    const Side& side() const { return side_; }
    const Memory& memory() const { return run_.game->memory(); }
    const Registers& registers() const { return registers_; }
    const std::vector<Mapping>& mappings() const { return mappings_; }
    const Mapping* mapping_at(Address address) const;
    Program& program() const { return *program_; }
    const Probes& probes() const { return probes_; }
    /// Whether code, statics and the stack lie at the same addresses.
    bool has_layout_of(const Specimen& other) const;
    /// From glibc's first block to the break, and the unused stretch before that.
    Span heap() const { return heap_; }
    Span heap_gap() const { return {heap_.begin - heap_gap_, heap_.begin}; }
    /// Whether it lies on the ticking thread's stack.
    bool is_on_stack(Address address) const;
    /// Whether it lies there below the game's loop, where nothing outlives the tick.
    bool is_local(Address address) const { return is_on_stack(address) && address < loop_frame_; }
    /// What the tick gives if nothing is changed.
    const Shown& result() const { return result_; }

    /// The game's own line on a stack. Absent if that is just the call from which the replay stopped.
    std::optional<Location> locate(std::span<const Address> stack, analysis::How how) const;

    /// For every copy from now on.
    void install(Patch patch);
    TracedRun copy(const Patches& patches, const Patience& patience) const;
    /// Runs the tick with some memory changed before it, and some after it. Absent if the game crashes or hangs.
    std::optional<Shown> attempt(const Patches& before, const Patience& patience, const Patches& after = {}) const;
    /// If the tick is too long, the trace begins where it is over.
    Trace trace(const Patches& patches, const Patience& patience, std::optional<std::uint8_t> stack_fill = {}) const;
    /// With nothing changed. It is made once.
    const Trace& own_trace(const Patience& patience) const;

private:
    Shown run_tick(const Patches& before, const Patience& patience, const Patches& after = {}) const;
    bool settle_for_forks(const Patience& patience);

    const Side& side_;
    TracedRun run_;
    std::uint64_t heap_gap_;
    Registers registers_;
    std::vector<Mapping> mappings_;
    std::shared_ptr<Program> program_;
    Probes probes_;
    std::vector<Address> stack_;
    Address loop_frame_ = 0;
    Span heap_;
    Patches installed_;
    /// If not, each copy is a replay of its own.
    bool forks_ = true;
    Clock::duration tick_time_{};
    Shown result_;
    mutable std::optional<Trace> own_trace_;
};

/// Whether two results are the same under the user's rules.
bool agree(const Case& question, const Shown& a, const Shown& b);
/// The paths of the first fields in which they differ.
std::vector<std::string> fields_apart(const Case& question, ByteView a, ByteView b);

}  // namespace forkpoint::blame
