#pragma once

#include <gtest/gtest.h>

#include "formats/recording/integrity.hpp"
#include "formats/recording/pack.hpp"
#include "tests/formats/recording/fixtures/listing.hpp"
#include "tests/formats/recording/fixtures/match.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::formats {

using test::listing;
using test::Match;

/// Gives each test a folder, and the name of a recording in it.
class RecordingTest : public testing::Test {
protected:
    Track written(const std::vector<Match>& matches) const { return only_track(test::write_matches(path_, matches)); }

    static Track only_track(const std::filesystem::path& path) {
        Tracks tracks = open_recording(path);
        EXPECT_EQ(tracks.size(), 1U);
        return std::move(tracks.at(0));
    }

    test::Scratch scratch_;
    std::filesystem::path path_ = scratch_ / u8"a mätch.fprec";
};

inline testing::AssertionResult mentions(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << text << "\" does not mention \"" << part << '"';
}

}  // namespace forkpoint::formats
