#pragma once

// The steps of a diagnosis. Each runs experiments, notes what they show, and returns a proof if they settle the
// question. steps.cpp has their order.

#include "inspector/diagnosis/inquiry.hpp"

namespace forkpoint::analysis {

/// Takes the steps in order, until one returns a proof.
std::optional<Proof> take_steps(Inquiry& inquiry);

// repeats.cpp: does the same run always come out the same?
std::optional<Proof> repeat_the_baselines(Inquiry& inquiry);
/// Makes a run again, disturbed in ways that it has not been yet. There is a proof if that shows the match's fault.
std::optional<Proof> repeat_disturbed(Inquiry& inquiry, const Trial& trial, int repeats);
/// The last attempt, before a fault is put down to what no replay can vary.
std::optional<Proof> repeat_thoroughly(Inquiry& inquiry, const Trial& trial);
/// A run may differ from the baseline by luck, or because a slow clock has moved on between the two. So a step repeats
/// both before it rests a verdict on their difference. A proof from here takes the place of its own.
std::optional<Proof> rule_out_chance(Inquiry& inquiry, const Subject& subject, const Trial& changed);
/// Says what follows from repeats that differed only after the frame in question.
void tell_of_later_variation(Inquiry& inquiry, Cause found);

// mechanisms.cpp: which of the game's surroundings does the result depend on?
/// Whether the preloaded library takes effect in the trial's game. If it does not, a finding says so.
bool can_vary_surroundings(Inquiry& inquiry, const Trial& trial);
void expect_varied(Inquiry& inquiry, const Trial& trial, int count);
/// Varies all of them at once, and if that matters, one at a time. What it finds is kept in the inquiry. It is a proof
/// if it shows in the tick and the fields of the desync.
std::optional<Proof> vary_surroundings(Inquiry& inquiry, const Trial& trial, int count);

// dependence.cpp: the game has a dependence that shows in another tick. Is it the cause all the same?
/// For when nothing else explains the match.
std::optional<Proof> settle_on_a_dependence(Inquiry& inquiry);
/// The proof, if `changed` parts from the baseline only by way of the dependence.
std::optional<Proof> see_through_change(Inquiry& inquiry, const Subject& subject, const Trial& changed);
/// Whether one of them may have had a part in the desync, though none is shown to.
bool has_open_dependence(Inquiry& inquiry);
void tell_of_other_dependences(Inquiry& inquiry, const std::optional<Proof>& proof);

// float_modes.cpp: does another floating-point mode bring the track back?
/// Tries the modes that the track recorded.
std::optional<Proof> take_on_float_modes(Inquiry& inquiry);
/// Tries all, for a mode that was set and put back within a tick.
std::optional<Proof> try_unrecorded_float_modes(Inquiry& inquiry, const Subject& subject);

// misses.cpp: a replay leaves its own track. Which part of what really happened brings the track back?
std::optional<Proof> replay_what_happened(Inquiry& inquiry);

// damage.cpp: the rollbacks bring the track back, and one of them is to blame.
/// Returns it if it is proven.
std::optional<formats::Rollback> name_the_rollback(Inquiry& inquiry, const Subject& subject, const Trial& as_played);

// elimination.cpp: nothing brings the track back.
std::optional<Proof> eliminate_the_rest(Inquiry& inquiry);

// unwritten.cpp: whether the guard shows that no write between ticks took a track away from its replay. If not, it
// says why.
bool guard_rules_out_a_write(Inquiry& inquiry, const Subject& subject);

// changes.cpp: every replay keeps to its track, so one thing at a time is changed.
std::optional<Proof> tell_of_reproduction(Inquiry& inquiry);
std::optional<Proof> try_other_seats(Inquiry& inquiry);
std::optional<Proof> borrow_the_seat(Inquiry& inquiry);
std::optional<Proof> borrow_the_build(Inquiry& inquiry);
std::optional<Proof> borrow_the_options(Inquiry& inquiry);
std::optional<Proof> advise_on_other_differences(Inquiry& inquiry);

}  // namespace forkpoint::analysis
