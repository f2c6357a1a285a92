#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "inspector/blame/accesses.hpp"
#include "inspector/blame/candidates.hpp"
#include "inspector/blame/field_writes.hpp"
#include "inspector/blame/first_difference.hpp"
#include "inspector/blame/operations.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::blame {
namespace {

using analysis::Cause;
using analysis::Mechanism;

/// The bad run's heap starts this much later, which leaves room for a copy of the good run's.
constexpr std::uint64_t room_for_a_heap = std::uint64_t{1} << 30;

bool is_as_replayed(const Specimen& specimen) {
    return !specimen.side().hash || specimen.side().hash == detail::hash_bytes(specimen.result().state);
}

formats::Error runs_otherwise() {
    return {Code::unsupported, "under the tracer, the tick does not come out as it does in a replay"};
}

/// The last write to the first field; or to the field that is finished first, as the others may be made from it.
std::optional<FieldWrite> telling_write(std::span<const FieldWrite> writes, bool wants_earliest) {
    std::map<std::size_t, FieldWrite> last;
    for (const FieldWrite& write : writes) {
        if (write.changes || !wants_earliest || !last.contains(write.field)) last.insert_or_assign(write.field, write);
    }
    if (last.empty()) return {};
    if (!wants_earliest) return last.at(writes.front().field);
    return std::ranges::min_element(last, {}, [](const auto& each) { return each.second.moment.value_or(never); })
        ->second;
}

class Ladder {
public:
    explicit Ladder(const Case& question) : question_(question), patience_(question.time_limit, question.progress) {}

    Answer climb() {
        if (!attempt("blame-unavailable", "The line was not looked for", 0, [&] { stop_the_runs(); })) return answer_;
        if (bad_) {
            compare_the_runs();
        } else {
            look_at_one_run();
        }
        if (question_.wants_operations &&
            (question_.cause == Cause::build_differs || question_.cause == Cause::undetermined)) {
            rung("What the tick computes was not looked at", 0.9,
                 [&] { answer_.tick = operations_behind(question_, *good_, fields_, patience_); });
        }
        if (!good_->program().has_debug_information()) {
            verdict_.note("blame-no-debug-information",
                          "The game has no debug information, so its lines and most of its variables have no names. "
                          "Build it with -g, which changes no code, or put its debug file beside it.");
        }
        return answer_;
    }

private:
    /// What goes wrong costs only this step.
    template <class Work>
    bool attempt(std::string_view code, std::string_view loss, double done, const Work& work) {
        try {
            patience_.turn_to(fmt::format("tracing tick {}", question_.tick), done);
            work();
            return true;
        } catch (const formats::Error& error) {
            if (error.code() == Code::cancelled) throw;
            const bool is_late = error.code() == Code::timed_out && patience_.is_over();
            if (!is_late || !std::exchange(has_told_of_time_, true)) {
                verdict_.note(code,
                              fmt::format("{}: {}{}.", loss, error.what(), is_late ? "; raise --time-limit" : ""));
            }
            return false;
        }
    }

    template <class Work>
    bool rung(std::string_view loss, double done, const Work& work) {
        return attempt("blame-rung-lost", loss, done, work);
    }

    bool may_transplant() const {
        return question_.cause != Cause::build_differs && question_.cause != Cause::unsafe_query &&
               question_.mechanism != Mechanism::float_mode;
    }

    void stop_the_runs() {
        const bool needs_room = question_.bad && may_transplant() && !question_.bad->placement;
        const std::uint64_t gap = needs_room ? room_for_a_heap : 0;
        Approach good(question_.good, 0);
        std::optional<Approach> bad;
        if (question_.bad) bad.emplace(*question_.bad, gap);
        wait_until([&] { return int{good.advance(patience_)} + int{!bad || bad->advance(patience_)} == 2; }, patience_);

        patience_ = Patience(question_.time_limit, question_.progress);
        good_.emplace(question_.good, std::move(good.run), 0, nullptr, patience_);
        if (!is_as_replayed(*good_)) throw runs_otherwise();
        fields_ = question_.fields;
        if (!bad) return;
        bad_.emplace(*question_.bad, std::move(bad->run), gap, &*good_, patience_);
        if (is_as_replayed(*bad_) && !agree(question_, good_->result(), bad_->result())) {
            fields_ = fields_apart(question_, good_->result().state, bad_->result().state);
            return;
        }
        bad_.reset();
        verdict_.note("blame-no-bad-run",
                      "Under the tracer the two runs do not part as the replays did, so only one was "
                      "looked at.");
    }

    void compare_the_runs() {
        const bool is_comparable = may_transplant() && bad_->has_layout_of(*good_);
        const bool is_one_setup = question_.good.placement.has_value() == question_.bad->placement.has_value();
        if (may_transplant() && is_one_setup && !is_comparable) {
            verdict_.note("blame-rung-lost",
                          "Variables were not compared: the two runs do not have their code and stack at the same "
                          "addresses, as where address randomisation cannot be switched off.");
        }
        if (is_comparable && question_.mechanism != Mechanism::address_dependent) find_variables();
        if (verdict_.variables.empty() && question_.cause != Cause::unsafe_query) fill_the_stack();
        if (is_comparable && !verdict_.location && !answer_.reads_dead_stack) find_instruction();
        rung("The write was not found", 0.8, [&] {
            const Pass good{*good_, good_->own_trace(patience_)};
            const Pass bad{*bad_, bad_->own_trace(patience_)};
            const bool to_maker = question_.cause == Cause::build_differs;
            tell_of_write(first_differing_write(question_, good, bad, fields_, to_maker, patience_),
                          "The first write to the fields that differs between the runs is at {}.");
        });
        if (grafts_.empty()) return;
        patience_ = Patience(question_.time_limit, question_.progress);
        rung("The last write was not found", 0.9, [&] { find_last_writes(question_, *bad_, grafts_, patience_); });
        list_grafts();
    }

    void find_variables() {
        rung("No variable was proven", 0.2, [&] { grafts_ = find_grafts(question_, *good_, *bad_, patience_); });
        if (grafts_.empty()) return;
        try {
            find_reads_that_matter(question_, *bad_, grafts_, patience_);
        } catch (const formats::Error& error) {
            // A watchpoint still finds the first read.
            if (error.code() == Code::cancelled) throw;
        }
        std::vector<std::string> handles;
        for (Graft& graft : grafts_) {
            if (graft.is_handle) handles.push_back('`' + graft.variable.name + '`');
            if (graft.is_handle) continue;
            if (!graft.variable.read_at)
                rung("The read was not found", 0.5,
                     [&] { graft.variable.read_at = first_read(*bad_, graft, patience_); });
            if (!verdict_.location) verdict_.location = graft.variable.read_at;
        }
        if (!handles.empty()) {
            verdict_.note("blame-handles",
                          fmt::format("The pointers into that object went with it: {}.", analysis::listed(handles)));
        }
        list_grafts();
    }

    void list_grafts() {
        verdict_.variables.clear();
        for (const Graft& graft : grafts_) {
            if (!graft.is_handle) verdict_.variables.push_back(graft.variable);
        }
    }

    void fill_the_stack() {
        rung("Unset locals were not tried", 0.5, [&] {
            const std::optional<DeadStack> found = try_dead_stack(question_, *good_, fields_, patience_);
            if (!found) return;
            answer_.reads_dead_stack = true;
            verdict_.location = found->location;
            verdict_.note("blame-dead-stack",
                          fmt::format("Tick {} reads a local that it has not set: the same fields come out differently "
                                      "if each new stack frame holds {:#04x} and if it holds {:#04x}.",
                                      question_.tick, found->fills[0], found->fills[1]));
        });
    }

    void find_instruction() {
        rung("The instruction was not found", 0.6, [&] {
            std::optional<Difference> found = first_difference(question_, *good_, *bad_, patience_);
            if (!found) return;
            verdict_.location = found->location;
            if (grafts_.empty()) verdict_.variables = std::move(found->variables);
            if (found->library.empty()) return;
            verdict_.note("blame-library-state",
                          fmt::format("What differs is data of {} itself, which the call at {} reads. With the good "
                                      "run's bytes there, the tick comes out right.",
                                      found->library, analysis::describe(found->location)));
        });
    }

    void tell_of_write(const std::optional<Location>& write, fmt::format_string<std::string> sentence) {
        if (!write) return;
        verdict_.note("blame-write", fmt::format(sentence, analysis::describe(*write)));
        if (!verdict_.location) verdict_.location = write;
    }

    void look_at_one_run() {
        if (fields_.empty()) return;
        fill_the_stack();
        if (answer_.reads_dead_stack) return;
        std::optional<FieldWrite> last;
        rung("The write was not found", 0.6, [&] {
            const Pass pass{*good_, good_->own_trace(patience_)};
            const Bytes peer = question_.peer.value_or(Bytes());
            const auto writes = watch_writes(question_, pass, fields_, peer, patience_);
            const bool is_of_builds = question_.cause == Cause::build_differs || question_.wants_operations;
            if (writes) last = telling_write(*writes, is_of_builds);
            if (last && is_of_builds) last->write.location = maker_of(pass, *last);
        });
        std::optional<Location> write;
        if (question_.mechanism == Mechanism::none && question_.cause != Cause::build_differs) {
            rung("No candidates were listed", 0.7,
                 [&] { write = list_candidates(last ? last->moment : std::nullopt); });
        }
        tell_of_write(write, "With the first candidate changed, the first write that differs is at {}.");
        if (last && !write) tell_of_write(last->write.location, "In a replay, the tick last writes the field at {}.");
    }

    /// Returns the write that a change to the first candidate changes.
    std::optional<Location> list_candidates(std::optional<Moment> near) {
        Suspicion suspicion = find_candidates(question_, *good_, near, patience_);
        verdict_.variables = std::move(suspicion.variables);
        if (verdict_.variables.empty()) return {};
        verdict_.note("blame-candidates",
                      fmt::format("The candidates are what tick {} reads from outside the state and does not write. "
                                  "Those that can change the fields come first.",
                                  question_.tick));
        if (suspicion.reproducing_value) {
            verdict_.note(
                "blame-candidate-fits",
                fmt::format("With `{}` set to {} before the tick, a replay gives just the peer's state {}.",
                            verdict_.variables.front().name, *suspicion.reproducing_value, question_.tick + 1));
        }
        if (suspicion.change.empty()) return {};
        const Trace changed = good_->trace(suspicion.change, patience_);
        return first_differing_write(question_, {*good_, good_->own_trace(patience_)},
                                     {*good_, changed, suspicion.change}, fields_, false, patience_);
    }

    const Case& question_;
    Patience patience_;
    std::optional<Specimen> good_;
    std::optional<Specimen> bad_;
    std::vector<std::string> fields_;
    std::vector<Graft> grafts_;
    Answer answer_;
    analysis::Verdict& verdict_ = answer_.verdict;
    bool has_told_of_time_ = false;
};

}  // namespace

Answer climb(const Case& question) {
    return Ladder(question).climb();
}

std::vector<Write> writes_to(const Case& question, const std::string& path) {
    Patience patience(2 * question.time_limit, question.progress);
    patience.turn_to(fmt::format("tracing tick {}", question.tick), 0);
    Approach approach(question.good, 0);
    wait_until([&] { return approach.advance(patience); }, patience);
    const Specimen specimen(question.good, std::move(approach.run), 0, nullptr, patience);
    if (!is_as_replayed(specimen)) throw runs_otherwise();
    const auto found = watch_writes(question, {specimen, specimen.own_trace(patience)}, {&path, 1}, {}, patience);
    if (!found) {
        throw formats::Error(Code::not_found,
                             fmt::format("{} is not in the game's memory as such: the game computes it as it shows its "
                                         "state",
                                         path));
    }
    std::vector<Write> writes;
    for (const FieldWrite& each : *found) writes.push_back(each.write);
    return writes;
}

}  // namespace forkpoint::blame
