#pragma once

#include "formats/jsonl/syntax.hpp"

namespace forkpoint::formats::jsonl {

/// Notices a writer that rounds floats to six decimals, as printf's %f and Godot 3's to_json do.
class DecimalsWatch {
public:
    void add(const Json& state);
    /// Whether there were fractions, and none with more than six decimals.
    bool looks_rounded() const { return has_short_ && !has_long_; }

private:
    bool has_short_ = false;
    bool has_long_ = false;
};

}  // namespace forkpoint::formats::jsonl
