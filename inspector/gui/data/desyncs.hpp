#pragma once

// A match may desync, come to agree, and desync again. Each time gets a verdict of its own.

#include "inspector/diagnosis/diagnosis.hpp"

namespace forkpoint::gui {

/// A rollback to look at first.
struct KeyRollback {
    std::size_t track = 0;
    Frame from = 0;
    Frame to = 0;
    /// An experiment has shown that it does the damage. Otherwise it is only the last that ran the guilty tick.
    bool proven = false;
};

struct Judgement {
    analysis::Diagnosis comparison;
    /// The commands of the games that a diagnosis ran.
    std::vector<std::vector<std::string>> games;
    /// Whether Diagnose would tell more.
    bool wants_diagnosis = false;
    std::vector<KeyRollback> rollbacks;
};

/// Blocks. `games` are those of the diagnosis, if the comparison is one.
std::shared_ptr<const Judgement> judge(const formats::Tracks& tracks, analysis::Diagnosis comparison,
                                       const analysis::Games* games = nullptr);

struct Desync {
    /// The state from which it is looked at, as with --from.
    Frame from = 0;
    /// From its first diverged frame to its last.
    formats::FrameRange frames{0, -1};
    /// Null until it is needed.
    std::shared_ptr<const Judgement> judgement{};
};

/// At least one. `from` is where the comparison began.
std::vector<Desync> desyncs_in(const analysis::Comparison& comparison, Frame from);

std::size_t nearest_desync(const std::vector<Desync>& desyncs, Frame frame);

}  // namespace forkpoint::gui
