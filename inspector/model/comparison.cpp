#include "inspector/model/comparison.hpp"

#include <algorithm>

namespace forkpoint::analysis {

const detail::TickRecord& first_record(const AlignedRecord& row) {
    return **std::find_if(row.sides.begin(), row.sides.end(), [](const auto& side) { return side.has_value(); });
}

bool is_one_sided(const TickAlignment& alignment, const AlignedRecord& row) {
    for (std::size_t side = 0; side < row.sides.size(); ++side) {
        if (alignment.known[side] && !row.sides[side]) return true;
    }
    return false;
}

void Verdict::note(std::string_view code, std::string text) {
    Finding finding{code, std::move(text)};
    if (std::ranges::count(findings, finding) == 0) findings.push_back(std::move(finding));
}

bool Verdict::has(std::string_view code) const {
    return std::ranges::count(findings, code, &Finding::code) > 0;
}

std::vector<std::string> evidence_of(const Verdict& verdict) {
    std::vector<std::string> texts;
    for (const Finding& finding : verdict.findings) texts.push_back(finding.text);
    return texts;
}

}  // namespace forkpoint::analysis
