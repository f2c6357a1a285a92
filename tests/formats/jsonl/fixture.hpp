#pragma once

#include <gtest/gtest.h>

#include "core/state/value.hpp"
#include "formats/open/open.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::formats {

class JsonLines : public testing::Test {
protected:
    Track open(const std::string& content, const std::string& name = "log.jsonl") {
        test::write_file(scratch / name, content);
        return open_tracks({scratch / name}, options).at(0);
    }

    /// The message, without the folder.
    std::string refusal(const std::string& content, const std::string& name = "log.jsonl") {
        try {
            open(content, name);
        } catch (const Error& error) {
            return std::string(error.what()).substr(scratch.path().string().size() + 1);
        }
        return "accepted";
    }

    std::uint64_t hash_of(const std::string& state) {
        return *open(R"({"frame":0,"state":)" + state + "}").read(0)->head.hash;
    }

    std::uint64_t checksum_of(const std::string& checksum) {
        return *open(R"({"frame":0,"checksum":)" + checksum + "}").read(0)->head.checksum;
    }

    static std::string state_at(const Track& track, Frame frame) {
        const auto record = track.read(frame);
        if (!record || !record->state) return "none";
        return detail::Value::open(*track.info().state_schema, *record->state)->json();
    }

    /// A line for each frame, whose state is the line's position plus `base`.
    static std::string lines(std::initializer_list<int> frames, int base = 0) {
        std::string text;
        for (const int frame : frames) {
            text += R"({"frame":)" + std::to_string(frame) + R"(,"state":)" + std::to_string(base++) + "}\n";
        }
        return text;
    }

    Frame last_final(const std::string& content) {
        const auto frames = open(content).summary().frames;
        return frames ? frames->last : -1;
    }

    test::Scratch scratch;
    OpenOptions options;
};

#define EXPECT_STARTS(text, start) EXPECT_EQ((text).substr(0, std::string_view(start).size()), start)

}  // namespace forkpoint::formats
