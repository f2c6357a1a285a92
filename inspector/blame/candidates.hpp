#pragma once

#include "inspector/blame/specimen.hpp"

namespace forkpoint::blame {

/// What can be said where no run shows the fault.
struct Suspicion {
    /// Outside the state, read by the tick and not written by it. The likeliest come first.
    std::vector<analysis::Variable> variables;
    /// A change to the first of them that changes one of the fields. Empty if none was found.
    Patches change;
    /// The value that it gives the variable, if the tick then comes out just as the peer's did.
    std::optional<std::string> reproducing_value;
};

/// `near` is a moment of the specimen's own trace at which a field is written, if there is one.
Suspicion find_candidates(const Case& question, const Specimen& specimen, std::optional<Moment> near,
                          const Patience& patience);

}  // namespace forkpoint::blame
