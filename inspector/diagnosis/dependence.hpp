#pragma once

// What a game has been found to depend on, among its surroundings.

#include <span>

#include "inspector/diagnosis/knobs.hpp"
#include "inspector/diagnosis/lab.hpp"
#include "inspector/diagnosis/proof.hpp"

namespace forkpoint::analysis {

struct Inquiry;

/// Two runs that differ in one knob and come out differently, every time.
struct Dependence {
    /// Null if the runs differ for a reason that no knob accounts for.
    const Knob* knob = nullptr;
    std::uint32_t round = 0;
    /// The run without the library, of which these two are variants.
    Trial plain;
    Trial good;
    /// Without a replay if the game does not survive it. `frame` then means nothing.
    Trial bad;
    /// The first state in which they differ, and its fields that do. No fields if they are not known.
    Frame frame = 0;
    std::vector<std::string> fields;
    /// Whether it has been tried for the tick and the fields of the desync.
    bool pursued = false;

    Mechanism mechanism() const { return knob ? knob->mechanism : Mechanism::none; }
};

struct Surroundings {
    /// For each command that has been tried, whether the library takes effect in it.
    std::map<std::vector<std::string>, bool> can_vary;
    /// Each run that has been varied, once for each disturbance.
    std::vector<GameRun> varied;
    std::vector<Dependence> dependences;
};

/// The trial's run under the library, with every knob at rest as it is for a round.
GameRun held_still(const Inquiry& inquiry, const Trial& trial, std::uint32_t round = 0);
/// The same with one knob turned.
GameRun turned(const Inquiry& inquiry, const Trial& trial, const Knob& knob, std::uint32_t round);

/// Makes both runs, and if they differ, makes them again. Absent if they agree, or differ only by chance.
std::optional<Dependence> try_pair(Inquiry& inquiry, const Trial& plain, const Knob& knob, std::uint32_t round,
                                   const GameRun& good, const GameRun& bad);
/// Puts both runs into the log, unless they are there.
void log_pair(Inquiry& inquiry, Dependence& dependence);

/// The proof, if it shows in the tick and the fields of the desync, or if there is no desync to hold it against.
std::optional<Proof> proof_if_it_matches(Inquiry& inquiry, Dependence& dependence);

/// Whether one path of each list names the same field but for indexes and keys, or a field within the other's.
bool share_a_kind_of_field(std::span<const std::string> some, std::span<const std::string> others);

}  // namespace forkpoint::analysis
