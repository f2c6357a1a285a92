#pragma once

// The steps of a diagnosis. Each runs experiments, notes what they show, and returns a proof if they settle the
// question. steps.cpp has their order.

#include "inspector/diagnosis/inquiry.hpp"

namespace forkpoint::analysis {

/// Takes the steps in order, until one returns a proof.
std::optional<Proof> take_steps(Inquiry& inquiry);

// repeats.cpp: does the same run always come out the same?
std::optional<Proof> repeat_the_baselines(Inquiry& inquiry);
/// Makes a run again, disturbed. If that changes anything up to the frame in question, the game is nondeterministic.
std::optional<Proof> repeat_disturbed(Inquiry& inquiry, const Trial& trial, int repeats, std::uint32_t pause_ms = 0);
/// A run may differ from the baseline by luck, or because a slow clock has moved on between the two. So a step repeats
/// both before it rests a verdict on their difference. A proof from here takes the place of its own.
std::optional<Proof> rule_out_chance(Inquiry& inquiry, const Subject& subject, const Trial& changed);
/// Says what follows from repeats that differed only after the frame in question.
void tell_of_later_variation(Inquiry& inquiry, Cause found);

// misses.cpp: a replay leaves its own track. Which part of what really happened brings the track back?
std::optional<Proof> replay_what_happened(Inquiry& inquiry);

// damage.cpp: the rollbacks bring the track back, and one of them is to blame.
void name_the_rollback(Inquiry& inquiry, const Subject& subject, const Trial& as_played);

// elimination.cpp: nothing brings the track back.
std::optional<Proof> eliminate_the_rest(Inquiry& inquiry);

// changes.cpp: every replay keeps to its track, so one thing at a time is changed.
std::optional<Proof> tell_of_reproduction(Inquiry& inquiry);
std::optional<Proof> try_other_seats(Inquiry& inquiry);
std::optional<Proof> borrow_the_seat(Inquiry& inquiry);
std::optional<Proof> borrow_the_build(Inquiry& inquiry);
std::optional<Proof> borrow_the_options(Inquiry& inquiry);
std::optional<Proof> advise_on_other_differences(Inquiry& inquiry);

}  // namespace forkpoint::analysis
