#pragma once

#include <gtest/gtest.h>

#include "formats/base/platform.hpp"
#include "formats/recording/writer.hpp"
#include "inspector/diagnosis/diagnosis.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::analysis {

using Words = std::vector<std::string>;

inline testing::AssertionResult mentions(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << part << "\" is not in: " << text;
}

inline std::string lines_of(const Words& lines) {
    std::string text;
    for (const std::string& line : lines) text += line + "\n";
    return text;
}

inline Games toy_game(Words words = {}, int time_limit = 600) {
    words.insert(words.begin(), test::test_program("toy-game"));
    return {.command = std::move(words), .time_limit = std::chrono::seconds(time_limit)};
}

/// The same game, in which the preloaded library does not take effect.
inline Games without_library(Games games) {
    if (!formats::on_windows) games.command.insert(games.command.begin(), {"env", "-u", "LD_PRELOAD"});
    return games;
}

/// A copy of the track with each frame changed, or left out if `edit` says no.
inline Track edited(const Track& track, const std::filesystem::path& file, const detail::TrackInfo& info,
                    const std::function<bool(detail::FrameRecord&)>& edit) {
    formats::Writer writer(file);
    const auto handle = writer.add_track(info);
    for (Frame frame = 0; frame <= track.summary().last_recorded; ++frame) {
        detail::FrameRecord record = *track.read(frame);
        if (edit(record)) writer.append(handle, std::move(record));
    }
    writer.finish();
    return formats::open_recording(file).at(0);
}

/// 60 frames of the toy game. Whatever the words plant acts in tick 20.
struct ToyMatch {
    explicit ToyMatch(Words words = {}) {
        words.insert(words.begin(), {test::test_program("toy-game"), "record", folder.path().string()});
        const test::Output output = test::run(words);
        EXPECT_EQ(output.exit_code, 0) << output.err;
        for (const char* name : {"A.fprec", "B.fprec", "C.fprec"}) {
            if (std::filesystem::exists(folder / name)) tracks.push_back(formats::open_recording(folder / name).at(0));
        }
    }

    test::Scratch folder;
    Tracks tracks;
};

}  // namespace forkpoint::analysis
