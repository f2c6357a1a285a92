// Does the same run come out the same when the heap and the clock are disturbed?

#include <fmt/format.h>

#include <algorithm>

#include "inspector/diagnosis/inquiry.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

constexpr int repeats_of_a_proof = 2;
constexpr int repeats_once_suspicious = 8;

/// With no divergence to go by, the game's own alarm is the best hint at where to look.
Frame frame_of_interest(const Track& track) {
    const Frame last = track.summary().frames->last;
    for (const detail::Note& note : track.notes()) {
        if (note.kind == "alarm") return std::min(note.frame, last);
    }
    return last;
}

/// Keeps the repeats that change nothing to one entry of the log.
class QuietRepeats {
public:
    explicit QuietRepeats(Lab& lab) : lab_(lab) {}

    void add(const Trial& repeat) {
        if (!entry_) {
            entry_ = lab_.experiments.size();
            lab_.log(repeat);
            outcome_ = lab_.experiments.back().outcome;
            return;
        }
        seeds_.push_back(std::to_string(repeat.run.options.shuffle));
        lab_.experiments[*entry_].outcome = fmt::format("{} The same with --shuffle {}.", outcome_, listed(seeds_));
    }

private:
    Lab& lab_;
    std::optional<std::size_t> entry_;
    std::string outcome_;
    std::vector<std::string> seeds_;
};

}  // namespace

/// Makes the same run again, disturbed. If that changes anything up to the frame in question, the cause is found.
bool Inquiry::varies(const Trial& trial, int repeats, std::uint32_t pause_ms) {
    const bool aimless = !recorded_.diverged && !conclusion_.witness;
    GameRun run = trial.run;
    run.options.pause_at = std::max<Frame>((aimless ? frame_of_interest(tracks_[run.track]) : frame_) - 1, 0);
    if (pause_ms != 0) run.options.pause_ms = pause_ms;
    QuietRepeats quiet(lab_);
    for (int repeat = 0; repeat < repeats; ++repeat) {
        run.options.shuffle = ++shuffles_;
        Trial again = lab_.attempt(run);
        again.name = trial.name + ", disturbed";
        const std::optional<Frame> parting = again.replay ? lab_.parting(*trial.replay, *again.replay) : std::nullopt;
        if (again.replay && !parting) {
            quiet.add(again);
            continue;
        }
        lab_.log(again);
        if (!parting) {
            repeat_failed_ = true;
            return false;
        }
        lab_.remark(fmt::format("Differs from the undisturbed run at frame {}.", *parting));
        if (*parting > frame_) {
            if (!varies_later_) repeats += repeats_once_suspicious;
            if (!varies_later_ || *parting < varies_later_->frame) varies_later_ = LaterVariation{*parting, trial.run};
            continue;
        }
        note(
            fmt::format("Two runs of {} with the same inputs, seat and build differ at frame {}. One had its heap "
                        "shuffled and slept between ticks.",
                        name(run.track), *parting));
        tell_time_from_memory(trial, run);
        // With no right answer to hold them against, no track is more wrong than another.
        conclusion_.cause = Cause::nondeterministic;
        conclusion_.suspects.clear();
        offer_debugger(trial.run, std::max<Frame>(*parting - 1, 0));
        if (aimless) conclusion_.witness = again.miss ? again.replay : trial.replay;
        return true;
    }
    return false;
}

/// A run may differ from the baseline by luck, or because a slow clock has moved on between the two. So both are made
/// again, the baseline first, before a verdict rests on their difference.
bool Inquiry::stands_apart(const Subject& subject, const Trial& proof) {
    return !varies(subject.baseline, 1) && !varies(proof, repeats_of_a_proof);
}

/// A race or a clock need not strike the same tick twice, so only another proven cause tells it from the match's fault.
void Inquiry::tell_of_later_variation() {
    const bool unexplained = conclusion_.cause == Cause::undetermined;
    note(fmt::format("Repeated runs agree through frame {}, but differ at frame {}, so the game is nondeterministic{}.",
                     frame_, varies_later_->frame,
                     unexplained ? fmt::format(". That may be the fault that struck tick {} of the match", frame_ - 1)
                                 : " as well"));
    if (!unexplained) return;
    conclusion_.next_step = "Make repeated replays of the game agree with each other first, then record again. " +
                            debugger_advice(varies_later_->run, varies_later_->frame - 1);
}

void Inquiry::tell_time_from_memory(const Trial& calm, const GameRun& disturbed) {
    const auto matters = [&](const char* what, GameRun run) -> std::optional<bool> {
        const Trial trial = lab_.run(fmt::format("{}, only {}", calm.name, what), std::move(run));
        if (!trial.replay) return {};
        const std::optional<Frame> parting = lab_.parting(*calm.replay, *trial.replay);
        lab_.remark(parting ? fmt::format("Differs from the undisturbed run at frame {}.", *parting)
                            : "Agrees with the undisturbed run.");
        return parting.has_value();
    };
    GameRun paused = disturbed;
    paused.options.shuffle = 0;
    GameRun shuffled = calm.run;
    shuffled.options.shuffle = disturbed.options.shuffle;
    const std::optional<bool> time = matters("paused", std::move(paused));
    const std::optional<bool> memory = matters("shuffled", std::move(shuffled));
    if (!time || !memory || time == memory) return;
    note(*time ? "Sleeping alone changes the result and shuffling alone does not, which suggests a clock."
               : "Shuffling alone changes the result and sleeping alone does not, which suggests an order of addresses "
                 "or uninitialised memory.");
}

}  // namespace forkpoint::analysis
