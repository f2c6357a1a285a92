#include "inspector/blame/specimen.hpp"

#include <sys/syscall.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

namespace forkpoint::blame {
namespace {

constexpr std::size_t most_fields_listed = 2000;
/// A trial that hangs costs this much. Less would take a busy machine for a hang.
constexpr std::chrono::seconds hang_time{3};

void write_patches(const Tracee& game, const Patches& patches) {
    for (const Patch& patch : patches) game.memory().write(patch.address, patch.bytes);
}

/// Each run has the preloaded library in a folder of its own.
std::vector<Span> code_of(const std::vector<Mapping>& mappings) {
    std::vector<Span> code;
    for (const Mapping& mapping : mappings) {
        if (mapping.is_code) code.push_back(mapping.span);
    }
    return code;
}

}  // namespace

Specimen::Specimen(const Side& side, TracedRun run, std::uint64_t heap_gap, const Specimen* other,
                   const Patience& patience)
    : side_(side),
      run_(std::move(run)),
      heap_gap_(heap_gap),
      registers_(Tracee::registers(run_.game->main())),
      mappings_(mappings_of(run_.game->main())) {
    const pid_t task = run_.game->main();
    const bool is_alike = other && side.placement.has_value() == other->side_.placement.has_value() &&
                          run_.job.launch.command.size() == other->run_.job.launch.command.size() &&
                          std::equal(run_.job.launch.command.begin(), run_.job.launch.command.end() - 1,
                                     other->run_.job.launch.command.begin()) &&
                          code_of(mappings_) == code_of(other->mappings_);
    program_ = is_alike ? other->program_ : std::make_shared<Program>(task);
    probes_ = Probes::find(program_->modules());
    stack_ = program_->stack_of(registers_, memory());
    if (stack_.empty()) throw formats::Error(Code::unsupported, "the game's stack cannot be read");
    for (const StackFrame& frame : program_->modules().unwind(registers_, memory())) {
        loop_frame_ = frame.registers.general[Registers::sp];
        if (program_->locate({&frame.pc, 1}, analysis::How::read)) break;
    }
    heap_.end = static_cast<Address>(run_.game->call(SYS_brk, {}, patience));
    heap_.begin = first_break_of(task) + heap_gap_;
    if (heap_.begin > heap_.end) heap_.begin -= std::exchange(heap_gap_, 0);

    if (settle_for_forks(patience)) return;
    forks_ = false;
    const Clock::time_point start = Clock::now();
    result_ = run_tick({}, patience);
    tick_time_ = Clock::now() - start;
}

// A fork lacks the other threads, and shares the files that the replay writes. Either may matter to the tick.
bool Specimen::settle_for_forks(const Patience& patience) {
    const bool has_threads = run_.game->has_threads();
    if (has_threads && side_.races) return false;
    try {
        const Clock::time_point start = Clock::now();
        result_ = run_tick({}, has_threads ? patience.at_most(hang_time) : patience);
        tick_time_ = Clock::now() - start;
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled || patience.is_over()) throw;
        return false;
    }
    if (has_threads && side_.hash && side_.hash != detail::hash_bytes(result_.state)) return false;
    return attempt({}, patience).has_value();
}

const Mapping* Specimen::mapping_at(Address address) const {
    const auto after = std::ranges::upper_bound(mappings_, address, {}, [](const Mapping& m) { return m.span.begin; });
    return after != mappings_.begin() && after[-1].span.contains(address) ? &after[-1] : nullptr;
}

bool Specimen::has_layout_of(const Specimen& other) const {
    return program_ == other.program_ && stack_ == other.stack_ &&
           registers_.general[Registers::sp] == other.registers_.general[Registers::sp];
}

bool Specimen::is_on_stack(Address address) const {
    constexpr std::uint64_t largest_stack = 8 << 20;
    const Mapping* stack = mapping_at(registers_.general[Registers::sp]);
    if (!stack) return false;
    return Span{stack->name == "[stack]" ? stack->span.end - largest_stack : stack->span.begin, stack->span.end}
        .contains(address);
}

std::optional<Location> Specimen::locate(std::span<const Address> stack, analysis::How how) const {
    std::optional<Location> location = program_->locate(stack, how);
    const std::optional<Location> stop = program_->locate(stack_, how);
    if (location && stop && location->offset == stop->offset && location->module == stop->module) return {};
    return location;
}

void Specimen::install(Patch patch) {
    run_.game->memory().write(patch.address, patch.bytes);
    if (!forks_) installed_.push_back(std::move(patch));
}

TracedRun Specimen::copy(const Patches& patches, const Patience& patience) const {
    TracedRun run;
    if (forks_) {
        run.game = run_.game->fork(patience);
    } else {
        Approach approach(side_, heap_gap_);
        wait_until([&] { return approach.advance(patience); }, patience);
        run = std::move(approach.run);
        write_patches(*run.game, installed_);
    }
    write_patches(*run.game, patches);
    return run;
}

Shown Specimen::run_tick(const Patches& before, const Patience& patience, const Patches& after) const {
    const TracedRun run = copy(before, patience);
    const Patience limit = tick_time_.count() == 0 ? patience : patience.at_most(hang_time + 10 * tick_time_);
    if (!after.empty()) {
        run_to(*run.game, probes_, formats::Probe::tick_over, limit);
        write_patches(*run.game, after);
    }
    run_to(*run.game, probes_, formats::Probe::state_shown, limit);
    return probes_.read(*run.game);
}

std::optional<Shown> Specimen::attempt(const Patches& before, const Patience& patience, const Patches& after) const {
    try {
        return run_tick(before, patience, after);
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled || patience.is_over()) throw;
        return {};
    }
}

Trace Specimen::trace(const Patches& patches, const Patience& patience, std::optional<std::uint8_t> stack_fill) const {
    const auto limit = [&] { return patience.at_most(4 * hang_time + 100 * tick_time_); };
    try {
        const TracedRun run = copy(patches, patience);
        return record_trace(*run.game, probes_, stack_, limit(), stack_fill);
    } catch (const formats::Error& error) {
        if (error.code() == Code::cancelled || patience.is_over() || stack_fill) throw;
    }
    const TracedRun run = copy(patches, patience);
    run_to(*run.game, probes_, formats::Probe::tick_over, limit());
    const Registers now = Tracee::registers(run.game->main());
    return record_trace(*run.game, probes_, program_->stack_of(now, run.game->memory()), limit());
}

const Trace& Specimen::own_trace(const Patience& patience) const {
    if (!own_trace_) own_trace_ = trace({}, patience);
    return *own_trace_;
}

std::vector<std::string> fields_apart(const Case& question, ByteView a, ByteView b) {
    if (!question.schema || std::ranges::equal(a, b)) return {};
    const Result<detail::Value> first = detail::Value::open(*question.schema, a);
    const Result<detail::Value> second = detail::Value::open(*question.schema, b);
    if (!first || !second) return {};
    detail::DiffOptions rules = question.rules;
    rules.limit = most_fields_listed;
    std::vector<std::string> paths;
    for (FieldDiff& field : detail::diff_states(std::array{*first, *second}, rules).fields)
        paths.push_back(std::move(field.path));
    return paths;
}

bool agree(const Case& question, const Shown& a, const Shown& b) {
    if (a.state.empty() && b.state.empty()) return a.checksum == b.checksum;
    if (a.state == b.state) return true;
    const auto opens = [&](const Shown& shown) { return !!detail::Value::open(*question.schema, shown.state); };
    return question.schema && opens(a) && opens(b) && fields_apart(question, a.state, b.state).empty();
}

}  // namespace forkpoint::blame
