#include "inspector/blame/slice.hpp"

#include <algorithm>
#include <set>

#include "inspector/blame/flow.hpp"
#include "inspector/blame/lockstep.hpp"
#include "inspector/blame/needs.hpp"

namespace forkpoint::blame {
namespace {

/// Each search may go through the whole trace.
constexpr int most_makers_sought = 32;

enum Run : std::uint8_t { good_run, bad_run };

/// One byte of memory that differs, and that matters.
struct Want {
    std::array<Address, 2> address{};
    std::array<std::byte, 2> value{};
    Need need;
};

/// rbx, rbp and r12 to r15: a call gives them back as they were.
bool is_preserved(std::uint8_t reg) {
    return reg == 3 || reg == 5 || (reg >= 12 && reg < first_vector_register);
}

/// For each call, whether it runs within some code, or within a call from there.
std::vector<bool> calls_within(const Trace& trace, Span code) {
    std::vector<bool> within(trace.calls.size());
    for (Moment moment = 0; code.size() != 0 && moment < trace.size(); ++moment) {
        const std::uint32_t call = trace.events[moment].call;
        if (code.contains(trace.at(moment).pc) || within[trace.calls[call].caller]) within[call] = true;
    }
    return within;
}

class Slicer {
public:
    Slicer(const Trace& good, const Trace& bad, const Likeness& likeness)
        : traces_{&good, &bad},
          likeness_(likeness),
          allocating_{calls_within(good, likeness.allocator), calls_within(bad, likeness.allocator)} {}

    void want(const Want& wanted) {
        for (const Run run : {good_run, bad_run}) {
            if (const auto old = wants_[run].find(wanted.address[run]); old != wants_[run].end()) drop(old->second);
        }
        for (const Run run : {good_run, bad_run}) wants_[run][wanted.address[run]] = wanted;
    }

    std::vector<Spring> walk(const Patience& patience) {
        const std::vector<Stretch> stretches = common_stretches(trace(good_run), trace(bad_run), patience);
        std::array<Moment, 2> ends{trace(good_run).size(), trace(bad_run).size()};
        for (auto stretch = stretches.rbegin(); stretch != stretches.rend(); ++stretch) {
            patience.check();
            const std::array<Moment, 2> last{stretch->good + stretch->length - 1, stretch->bad + stretch->length - 1};
            std::vector<Want> stored;
            bool chose = undo_apart(good_run, last[good_run], ends[good_run], stored);
            chose = undo_apart(bad_run, last[bad_run], ends[bad_run], stored) || chose;
            if (likeness_.is_guess) mark_makers(stored, last[bad_run], ends[bad_run]);
            for (Moment back = 0; back < stretch->length; ++back) {
                const std::array<Moment, 2> at{last[good_run] - back, last[bad_run] - back};
                if (at[bad_run] < copy_begins_) {
                    for (const Want& wanted : std::exchange(before_copy_, {})) want(wanted);
                }
                undo(at, std::exchange(chose, false) || makers_.contains(at[bad_run]));
                if (at[good_run] > 0 && at[bad_run] > 0) pass_over_copy({at[good_run] - 1, at[bad_run] - 1});
            }
            ends = {stretch->good, stretch->bad};
        }
        for (const auto& [address, wanted] : wants_[bad_run]) {
            if (Spring* spring = note_read(wanted)) spring->patches.push_back({address, {wanted.value[good_run]}});
        }
        std::vector<Spring> springs;
        for (auto& [moment, spring] : springs_) springs.emplace_back(std::move(spring)).moment = moment;
        return springs;
    }

private:
    const Trace& trace(Run run) const { return *traces_[run]; }
    bool is_allocating(Run run, Moment moment) const { return allocating_[run][trace(run).events[moment].call]; }

    void drop(Want wanted) {
        for (const Run run : {good_run, bad_run}) wants_[run].erase(wanted.address[run]);
    }

    /// Takes out the wanted bytes that a store covers. Where it did not put there what was read later, something that
    /// we do not see did: the system, another thread, or a fill.
    void take_stored(Run run, Moment moment, const Access& store, std::vector<Want>& taken) {
        const Span span = trace(run).span(moment, store);
        const ByteView stored = trace(run).stored(moment, store);
        for (auto each = wants_[run].lower_bound(span.begin); each != wants_[run].end() && each->first < span.end;
             each = wants_[run].lower_bound(span.begin)) {
            const Want wanted = each->second;
            drop(wanted);
            const bool is_fill = likeness_.sees_through_copies && is_allocating(run, moment);
            if (is_fill || !left_it(run, stored, span, wanted)) {
                note_read(wanted);
            } else {
                taken.push_back(wanted);
            }
        }
    }

    static bool left_it(Run run, ByteView stored, Span span, const Want& wanted) {
        return stored.empty() || stored[wanted.address[run] - span.begin] == wanted.value[run];
    }

    bool is_same_object(Address good, Address bad) const {
        return good == bad || (likeness_.same_object && likeness_.same_object(good, bad));
    }

    /// How memcpy goes about its work depends on the addresses, so the runs need not be in step within it.
    void pass_over_copy(std::array<Moment, 2> leave) {
        const std::optional<BulkWrite> good = bulk_write_ending_at(trace(good_run), leave[good_run]);
        const std::optional<BulkWrite> bad = good ? bulk_write_ending_at(trace(bad_run), leave[bad_run]) : good;
        if (!bad) return;
        const bool is_shown = bad->first >= trace(bad_run).tick_over;
        if (!is_shown && good->target.size() != bad->target.size()) return;
        const std::map<Address, Want>& wants = wants_[bad_run];
        const std::map<Address, Want> inside(wants.lower_bound(bad->target.begin), wants.lower_bound(bad->target.end));
        for (auto [address, wanted] : inside) {
            if (wanted.address[good_run] - good->target.begin != address - bad->target.begin) continue;
            const auto a = arrival_of(trace(good_run), wanted.address[good_run], good->first, leave[good_run]);
            const auto b = arrival_of(trace(bad_run), address, bad->first, leave[bad_run]);
            if (!a || !b || !a->source || !b->source) continue;
            if (!is_shown && (likeness_.is_guess ? a->source != b->source : !is_same_object(*a->source, *b->source)))
                continue;
            drop(wanted);
            wanted.address = {*a->source, *b->source};
            if (!keeps_reader(wanted.need, ~0U)) wanted.need.reader = b->origin;
            before_copy_.push_back(wanted);
            copy_begins_ = bad->first;
        }
    }

    /// For what one run did alone after a branch. Returns whether any of that matters.
    bool undo_apart(Run run, Moment branch, Moment end, std::vector<Want>& taken) {
        bool matters = false;
        for (Moment moment = end; moment-- > branch + 1;) {
            const Instruction& instruction = trace(run).at(moment);
            const bool is_deeper = trace(run).depth(moment) > trace(run).depth(branch);
            for (const Part& part : instruction.writes) {
                if (!is_deeper || !is_preserved(part.reg)) matters = registers_.take(part) || matters;
            }
            if (const Access* store = instruction.store()) take_stored(run, moment, *store, taken);
        }
        return matters || !taken.empty();
    }

    /// Runs with other histories go apart for harmless reasons, as where only one has to grow a vector. What is stored
    /// on the way may have been made before the branch.
    void mark_makers(std::span<const Want> stored, Moment branch, Moment end) {
        for (const Want& wanted : stored) {
            if (++makers_sought_ > most_makers_sought) return;
            std::optional<Arrival> arrival = arrival_of(trace(bad_run), wanted.address[bad_run], 0, end);
            while (arrival && arrival->source && arrival->origin > branch)
                arrival = arrival_of(trace(bad_run), *arrival->source, 0, arrival->origin);
            if (arrival) makers_.insert(arrival->origin);
        }
    }

    void undo(std::array<Moment, 2> at, bool matters) {
        const Instruction& instruction = trace(bad_run).at(at[bad_run]);
        const bool leaves_allocator = instruction.flow == Flow::leave && is_allocating(bad_run, at[bad_run]);
        if (leaves_allocator && likeness_.same_object) note_address(registers_.take({0, 0xFF}));
        Need result = registers_.take(instruction);
        if (matters) result.bytes = ~std::uint64_t{0};
        if (const Access* store = instruction.store()) undo_store(at, instruction, *store, result);
        if (!result) return;
        const Need read = registers_.pass_back(instruction, result, at[bad_run]);
        // An atomic update is safe in any order. What is not, is the read that takes its result too early.
        const bool keeps = instruction.is_atomic && result.reader < trace(bad_run).tick_over;
        if (read) undo_load(at, instruction, keeps ? Need{read.bytes, result.reader, result.width} : read);
    }

    void undo_store(std::array<Moment, 2> at, const Instruction& instruction, const Access& store, Need& result) {
        std::vector<Want> taken;
        for (const Run run : {good_run, bad_run}) take_stored(run, at[run], store, taken);
        if (taken.empty()) return;
        const std::array<Span, 2> spans{trace(good_run).span(at[good_run], store),
                                        trace(bad_run).span(at[bad_run], store)};
        for (Want& wanted : taken) {
            const Address offset = wanted.address[bad_run] - spans[bad_run].begin;
            if (offset != wanted.address[good_run] - spans[good_run].begin ||
                offset >= std::min(spans[good_run].size(), spans[bad_run].size())) {
                registers_.need_address(instruction, store);
            } else if (!left_it(bad_run, trace(bad_run).stored(at[bad_run], store), spans[bad_run], wanted)) {
                note_read(wanted);
            } else if (const Access* load = instruction.repeats ? instruction.load() : nullptr) {
                for (const Run run : {good_run, bad_run})
                    wanted.address[run] = trace(run).span(at[run], *load).begin + offset;
                if (!keeps_reader(wanted.need, ~0U)) wanted.need.reader = at[bad_run];
                want(wanted);
            } else {
                wanted.need.bytes = result.bytes | std::uint64_t{1} << (offset % std::min(store.size, 64U));
                result = wanted.need;
            }
        }
    }

    bool keeps_reader(const Need& need, std::uint32_t width) const {
        return likeness_.sees_through_copies && need.reader < trace(bad_run).tick_over && width > need.width;
    }

    Spring* note_read(const Want& wanted) {
        if (wanted.need.reader == never) return nullptr;
        Spring& spring = springs_[wanted.need.reader];
        spring.consumer = wanted.need.consumer;
        return &spring;
    }

    void note_address(const Need& need) {
        if (need && need.user != never && !likeness_.is_guess) springs_[need.user].is_address = true;
    }

    void undo_load(std::array<Moment, 2> at, const Instruction& instruction, Need need) {
        const Access& load = *instruction.load();
        const std::array<Address, 2> first{trace(good_run).span(at[good_run], load).begin,
                                           trace(bad_run).span(at[bad_run], load).begin};
        const ByteView good = trace(good_run).loaded(at[good_run], load);
        const ByteView bad = trace(bad_run).loaded(at[bad_run], load);
        if (!keeps_reader(need, load.size) && !(instruction.is_atomic && need.reader != never))
            need = {need.bytes, at[bad_run], load.size, need.user, need.consumer};
        for (std::size_t offset = 0; offset < bad.size(); ++offset) {
            if ((need.bytes >> offset & 1) == 0 || good[offset] == bad[offset]) continue;
            const std::size_t word = offset / 8 * 8;
            if (word + 8 <= bad.size() && is_same_object(number_in(good.subspan(word)), number_in(bad.subspan(word)))) {
                note_address(need);
                continue;
            }
            const bool is_same_place = is_same_object(first[good_run], first[bad_run]);
            if (!is_same_place || (likeness_.is_guess && first[good_run] != first[bad_run]))
                registers_.need_address(instruction, load);
            if (is_same_place)
                want({{first[good_run] + offset, first[bad_run] + offset}, {good[offset], bad[offset]}, need});
        }
    }

    std::array<const Trace*, 2> traces_;
    const Likeness& likeness_;
    std::array<std::vector<bool>, 2> allocating_;
    RegisterNeeds registers_;
    std::array<std::map<Address, Want>, 2> wants_;
    /// Wanted as they were when the copy that the walk is in began.
    std::vector<Want> before_copy_;
    Moment copy_begins_ = 0;
    /// Instructions of the bad run whose results matter.
    std::set<Moment> makers_;
    int makers_sought_ = 0;
    std::map<Moment, Spring> springs_;
};

}  // namespace

std::vector<Spring> springs_of(const Trace& good, const Trace& bad,
                               std::span<const std::pair<std::size_t, std::size_t>> offsets, const Likeness& likeness,
                               const Patience& patience) {
    if (good.tick_over == 0 || bad.tick_over == 0)
        throw formats::Error(Code::limit, "the tick could not be followed instruction by instruction");
    Slicer slicer(good, bad, likeness);
    for (const auto& [in_good, in_bad] : offsets) {
        slicer.want({{good.shown.address + in_good, bad.shown.address + in_bad},
                     {good.shown.state.at(in_good), bad.shown.state.at(in_bad)}});
    }
    std::vector<Spring> springs = slicer.walk(patience);
    std::erase_if(springs, [&](const Spring& spring) { return spring.moment >= bad.tick_over; });
    return springs;
}

}  // namespace forkpoint::blame
