#include "inspector/blame/first_difference.hpp"

#include <algorithm>
#include <filesystem>

#include "inspector/blame/minimal_set.hpp"
#include "inspector/blame/slice.hpp"
#include "inspector/blame/state_fields.hpp"
#include "inspector/preload/heap_map.hpp"
#include "inspector/preload/knobs.hpp"

namespace forkpoint::blame {
namespace {

using analysis::Mechanism;

/// Each round mends the differences that the one before showed, which may uncover more.
constexpr int most_mending_rounds = 6;
/// Zero, then large and positive, then negative, as integers and as floats.
constexpr std::array<std::uint8_t, 3> stack_fills{0x00, 0x4B, 0xC5};

std::vector<Spring> springs_between(const Case& question, const Trace& good, const Trace& bad, const Likeness& likeness,
                                    const Patience& patience, std::span<const std::string> fields = {}) {
    const std::vector<std::string> apart = fields_apart(question, good.shown.state, bad.shown.state);
    return springs_of(good, bad,
                      differing_bytes(question, fields.empty() ? apart : fields, good.shown.state, bad.shown.state),
                      likeness, patience);
}

/// An optimiser may move a load to where it has no line, or into an inlined function that is only passed the value.
std::optional<Location> place_of(const Specimen& specimen, const Trace& trace, const Spring& spring,
                                 const std::optional<Location>& declared = {}) {
    const auto at = [&](Moment moment) { return specimen.locate(trace.stack(moment), analysis::How::read); };
    Moment moment = spring.moment;
    std::optional<Location> location = at(moment);
    const auto lacks_line = [](const Location& frame) { return !frame.foreign && frame.line == 0; };
    if (location && lacks_line(location->stack.front()) && spring.consumer < trace.tick_over)
        location = at(moment = spring.consumer);
    if (!location || spring.is_address) return location;
    // One that stands in its caller's file, or in the variable's, may well reach the variable by itself.
    std::vector<Location>& stack = location->stack;
    for (std::size_t helpers = specimen.program().inlined_on_numbers(trace.at(moment).pc);
         helpers > 0 && stack.size() > 1; --helpers) {
        if (stack[0].file == stack[1].file || (declared && declared->file == stack[0].file)) break;
        stack.erase(stack.begin());
    }
    return own_location(std::move(stack), analysis::How::read);
}

std::optional<Location> first_place(const Specimen& specimen, const Trace& trace, std::vector<Spring> springs) {
    std::ranges::stable_partition(springs, [](const Spring& spring) { return !spring.is_address; });
    for (const Spring& spring : springs) {
        if (std::optional<Location> location = place_of(specimen, trace, spring)) return location;
    }
    return {};
}

Likeness likeness_of(const Case& question, const Specimen& good, const Specimen& bad) {
    Likeness likeness{.sees_through_copies = question.mechanism == Mechanism::uninitialised_memory};
    const std::optional<std::uint32_t> a = good.side().placement;
    const std::optional<std::uint32_t> b = bad.side().placement;
    if (question.mechanism == Mechanism::none || !a || !b) {
        likeness.is_guess = true;
        likeness.same_object = [&](Address x, Address y) { return points_to_heap(good, x) && points_to_heap(bad, y); };
        return likeness;
    }
    if (a != b) {
        likeness.same_object = [a, b](Address x, Address y) {
            return preload::unplaced(x, *a) == preload::unplaced(y, *b);
        };
    }
    for (const Module& module : bad.program().modules().all()) {
        if (module.path.ends_with(preload::library_name)) likeness.allocator = module.span;
    }
    return likeness;
}

Patches patches_of(std::span<const Spring> springs) {
    Patches patches;
    for (const Spring& spring : springs) patches.insert(patches.end(), spring.patches.begin(), spring.patches.end());
    return patches;
}

/// The fewest springs whose bytes from the good run make the tick right. Only those of the first round have a moment.
std::vector<Spring> proven_springs(const Case& question, const Specimen& good, const Specimen& bad,
                                   std::vector<Spring> springs, const Likeness& likeness, const Patience& patience) {
    const auto suffices = [&](const std::vector<Spring>& some) {
        const std::optional<Shown> result = bad.attempt(patches_of(some), patience);
        return result && agree(question, *result, good.result());
    };
    const auto cannot_mend = [&](const Spring& spring) {
        return spring.patches.empty() || !bad.mapping_at(spring.patches.front().address);
    };
    const auto is_heap_pointer = [&](const Spring& spring) {
        const Address word = spring.patches.front().address / 8 * 8;
        return points_to_heap(bad, bad.memory().word(word)) ||
               (good.mapping_at(word) && points_to_heap(good, good.memory().word(word)));
    };
    std::erase_if(springs, cannot_mend);
    for (int round = 0; round < most_mending_rounds && !springs.empty(); ++round) {
        const std::optional<Shown> result = bad.attempt(patches_of(springs), patience);
        // A pointer means nothing on the other run's heap, and is the usual reason for a crash.
        if (!result && std::erase_if(springs, is_heap_pointer) != 0) continue;
        if (!result) break;
        if (agree(question, *result, good.result())) return minimal_set<Spring>(springs, suffices);
        std::vector<Spring> more = springs_between(question, good.own_trace(patience),
                                                   bad.trace(patches_of(springs), patience), likeness, patience);
        std::erase_if(more, cannot_mend);
        if (more.empty()) break;
        for (Spring& spring : more) springs.emplace_back(std::move(spring)).moment = never;
    }
    return {};
}

/// Without debug information, a symbol is still a name.
std::vector<analysis::Variable> symbols_behind(const Specimen& bad, const Trace& trace,
                                               std::span<const Spring> springs) {
    std::vector<analysis::Variable> variables;
    for (const Spring& spring : springs) {
        const std::string name = bad.program().own_symbol_at(spring.patches.front().address);
        if (name.empty()) return {};
        if (std::ranges::count(variables, name, &analysis::Variable::name) != 0) continue;
        variables.push_back({.name = name,
                             .read_at = spring.moment == never ? std::nullopt : place_of(bad, trace, spring),
                             .proven = true});
    }
    return variables;
}

}  // namespace

void find_reads_that_matter(const Case& question, const Specimen& bad, std::vector<Graft>& grafts,
                            const Patience& patience) {
    const Trace& trace = bad.own_trace(patience);
    const Likeness likeness{.sees_through_copies = question.mechanism == Mechanism::uninitialised_memory};
    auto unread = grafts.begin();
    for (const Spring& spring :
         springs_between(question, bad.trace(patches_of(grafts), patience), trace, likeness, patience)) {
        const auto graft = std::find_if(unread, grafts.end(), [&](const Graft& each) {
            return !spring.patches.empty() && std::ranges::any_of(each.patches, [&](const Patch& patch) {
                return spring.patches.front().address - patch.address < patch.bytes.size();
            });
        });
        if (graft == grafts.end()) continue;
        graft->variable.read_at = place_of(bad, trace, spring, graft->variable.declared);
        if (graft->variable.read_at) std::iter_swap(unread++, graft);
    }
}

std::optional<Difference> first_difference(const Case& question, const Specimen& good, const Specimen& bad,
                                           const Patience& patience) {
    const Trace& trace = bad.own_trace(patience);
    const Likeness likeness = likeness_of(question, good, bad);
    std::vector<Spring> springs = springs_between(question, good.own_trace(patience), trace, likeness, patience);
    // Runs with other histories differ in much that does not matter, so there only an experiment can tell.
    if (!likeness.is_guess) {
        const std::optional<Location> location = first_place(bad, trace, std::move(springs));
        return location ? std::optional(Difference{*location}) : std::nullopt;
    }
    springs = proven_springs(question, good, bad, std::move(springs), likeness, patience);
    if (springs.empty() || springs.front().moment == never) return {};
    const std::optional<Location> location = place_of(bad, trace, springs.front());
    if (!location) return {};
    const Module* module = bad.program().modules().at(springs.front().patches.front().address);
    return Difference{*location, symbols_behind(bad, trace, springs),
                      module && !module->is_own ? std::filesystem::path(module->path).filename().string() : ""};
}

std::optional<DeadStack> try_dead_stack(const Case& question, const Specimen& specimen,
                                        std::span<const std::string> fields, const Patience& patience) {
    const Trace clean = specimen.trace({}, patience, stack_fills.front());
    for (const std::uint8_t fill : std::span(stack_fills).subspan(1)) {
        const Trace filled = specimen.trace({}, patience, fill);
        std::vector<std::string> apart = fields_apart(question, clean.shown.state, filled.shown.state);
        std::erase_if(apart, [&](const std::string& path) { return std::ranges::count(fields, path) == 0; });
        if (apart.empty()) continue;
        // A tick that varies by itself would look the same.
        if (!agree(question, specimen.trace({}, patience, stack_fills.front()).shown, clean.shown) ||
            !agree(question, specimen.trace({}, patience, fill).shown, filled.shown)) {
            return {};
        }
        std::vector<Spring> springs =
            springs_between(question, clean, filled, {.sees_through_copies = true}, patience, apart);
        return DeadStack{first_place(specimen, filled, std::move(springs)), {stack_fills.front(), fill}};
    }
    return {};
}

}  // namespace forkpoint::blame
