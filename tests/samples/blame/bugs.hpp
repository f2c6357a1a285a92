#pragma once

// The bugs of samples/blame, and the right verdict on each. The right lines are marked in the games' source.

#include <string>
#include <vector>

namespace forkpoint::test::blame {

/// What makes the peers differ, beside their seats, heaps and rollbacks.
enum class Needs { nothing, own_netcode, late_join, other_cores, other_compiler };

/// Who may be called a suspect.
enum class Guilty { nobody, peer_b, whoever_left_the_straight_run };

enum class Naming {
    proven,     ///< The variable must be proven.
    candidate,  ///< It must be listed, and no replay can prove it.
    optional,   ///< No variable is guilty, but one that carries the fault may be proven.
};

struct Bug {
    std::string game;
    std::string name;
    std::string cause;
    std::string mechanism;
    Guilty guilty = Guilty::nobody;
    Naming naming = Naming::optional;
    /// A regular expression that every proven variable's name must hold. If it is empty, none may be proven.
    std::string variable;
    Needs needs = Needs::nothing;
    /// False where no replay runs the guilty code.
    bool has_line = true;
};

const std::vector<Bug>& all_bugs();
const Bug& bug_named(const std::string& game, const std::string& name);

}  // namespace forkpoint::test::blame
