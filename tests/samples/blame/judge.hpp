#pragma once

#include "tests/samples/blame/match.hpp"

namespace forkpoint::test::blame {

enum class Line {
    right,  ///< It has the bug's `@` mark.
    near,   ///< True, but less: it has the `~` mark, or is said to write a field that differs and does name it.
    none,
    wrong,
};

struct Score {
    bool cause = false;
    bool mechanism = false;
    bool variable = false;
    Line line = Line::none;
    /// Where the verdict points, as "file:line".
    std::string place;
    std::string signature;
    /// What was said and is not so, and what had to be said and was not. A line that is not right, but not wrong
    /// either, is not among them.
    std::vector<std::string> complaints;
};

Line judge_line(const Bug& bug, const nlohmann::json& location, const nlohmann::json& fields);
Score judge(const Match& match, const Output& diagnosis);

}  // namespace forkpoint::test::blame
