#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "formats/base/path_text.hpp"
#include "inspector/process/child.hpp"
#include "tests/support/program.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {

using testing::HasSubstr;

class OnThisPlatform : public testing::Test {
protected:
    std::string path(std::string_view name) const { return formats::path_text(folder / formats::path_from_text(name)); }
    static std::string pocket() { return test_program("pocket"); }

    /// A finished recording.
    std::string record(std::string_view name) const {
        const Output played = run({pocket(), path(name)});
        EXPECT_EQ(played.exit_code, 0) << played.out << played.err;
        return path(name);
    }

    static nlohmann::json tool(std::vector<std::string> arguments, int exit_code = 0) {
        arguments.insert(arguments.begin(), program("forkpoint"));
        arguments.emplace_back("--json");
        const Output output = run(arguments);
        EXPECT_EQ(output.exit_code, exit_code) << output.err;
        return nlohmann::json::parse(output.out);
    }

    /// Only a failure reaches the deadline.
    static bool comes_true(const std::function<bool()>& test) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(120);
        while (!test() && std::chrono::steady_clock::now() < deadline)
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return test();
    }

    static bool says(process::Child& child, std::string_view word) {
        return comes_true([&] {
                   child.wait_for_news(std::chrono::milliseconds(10));
                   return child.out().find(word) != std::string::npos || !child.running();
               }) &&
               child.running();
    }

    Scratch folder;
};

}  // namespace forkpoint::test
