#pragma once

#include <gmock/gmock.h>

#include "inspector/diagnosis/diagnosis.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {

/// Has a place for the recordings of two peers.
class TwoFiles : public testing::Test {
protected:
    std::filesystem::path file(Player seat) const { return scratch / (seat == 0 ? "A.fprec" : "B.fprec"); }
    formats::Track track(Player seat = 0) const { return formats::open_recording(file(seat)).at(0); }
    analysis::Comparison compare() const { return analysis::compare({track(0), track(1)}); }

    static analysis::Games games(const std::string& program) {
        return {.command = {program}, .time_limit = std::chrono::minutes(10)};
    }
    analysis::Comparison diagnose(const std::string& program) const {
        formats::Tracks tracks{track(0), track(1)};
        return analysis::diagnose(tracks, games(program));
    }

    static std::vector<std::string> paths(const analysis::Comparison& comparison) {
        std::vector<std::string> found;
        found.reserve(comparison.fields.size());
        for (const analysis::FieldFinding& field : comparison.fields) found.push_back(field.diff.path);
        return found;
    }

    Scratch scratch;
};

}  // namespace forkpoint::test
