// A suite for each match, and a case for each check.

#include <fmt/format.h>

#include <algorithm>
#include <kainjow/mustache.hpp>
#include <sstream>

#include "formats/base/first_bytes.hpp"
#include "inspector/cli/verify_output.hpp"

namespace forkpoint::cli {
namespace {

constexpr std::string_view junit_start =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"forkpoint verify\"";

/// XML has no way to write most control characters.
std::string xml_text(const std::string& text) {
    std::istringstream lines(text);
    std::string escaped;
    for (std::string each; std::getline(lines, each);)
        escaped += (escaped.empty() ? "" : "&#10;") + kainjow::mustache::html_escape(analysis::printable(each));
    return escaped;
}

struct Suite {
    std::string name;
    std::vector<analysis::Check> checks;
    double seconds = 0;
    std::string report{};
};

std::string counts_of(const std::vector<analysis::Check>& checks) {
    const auto count = [&](analysis::CheckOutcome outcome) {
        return std::ranges::count(checks, outcome, &analysis::Check::outcome);
    };
    return fmt::format(R"(tests="{}" failures="{}" errors="{}" skipped="{}")", checks.size(),
                       count(analysis::CheckOutcome::failed), count(analysis::CheckOutcome::trouble),
                       count(analysis::CheckOutcome::skipped));
}

void write_suite(std::ostream& out, Suite suite, const Verified& verified) {
    // In the order of CheckOutcome.
    constexpr std::string_view elements[] = {"", "failure", "skipped", "error"};
    const std::string name = xml_text(verified.shared(suite.name));
    out << fmt::format("  <testsuite name=\"{}\" {} time=\"{:.3f}\">\n", name, counts_of(suite.checks), suite.seconds);
    for (const analysis::Check& check : suite.checks) {
        out << fmt::format(R"(    <testcase classname="{}" name="{}">)", name, check.name);
        const std::string_view element = elements[static_cast<std::size_t>(check.outcome)];
        // The verdict is on the first check that failed.
        const std::string body = check.outcome == analysis::CheckOutcome::failed ? std::exchange(suite.report, {}) : "";
        if (!element.empty())
            out << fmt::format(R"(<{0} message="{1}">{2}</{0}>)", element, xml_text(verified.shared(check.text)),
                               xml_text(body));
        out << "</testcase>\n";
    }
    out << "  </testsuite>\n";
}

}  // namespace

void write_junit(std::ostream& out, const Verified& verified) {
    std::vector<Suite> suites;
    for (const VerifiedMatch& match : verified.matches) {
        Suite& suite = suites.emplace_back(Suite{match.name, match.result.checks, match.seconds, match.shared_report});
        if (!match.trouble.empty()) suite.checks.push_back({"replay", analysis::CheckOutcome::trouble, match.trouble});
    }
    for (const analysis::Unreadable& each : verified.unreadable)
        suites.push_back({each.file, {{"read", analysis::CheckOutcome::trouble, each.reason}}});
    std::vector<analysis::Check> all;
    for (const Suite& suite : suites) all.insert(all.end(), suite.checks.begin(), suite.checks.end());
    out << junit_start << ' ' << counts_of(all) << ">\n";
    for (Suite& suite : suites) write_suite(out, std::move(suite), verified);
    out << "</testsuites>\n";
}

bool is_free_for_junit(const std::filesystem::path& file) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(file, ignored)) return !std::filesystem::exists(file, ignored);
    return formats::first_bytes(file, junit_start.size()) == junit_start || std::filesystem::is_empty(file, ignored);
}

}  // namespace forkpoint::cli
