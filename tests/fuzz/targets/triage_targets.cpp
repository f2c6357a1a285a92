#include <sstream>

#include "formats/open/archive.hpp"
#include "inspector/intake/sorting.hpp"
#include "inspector/intake/survey_cache.hpp"
#include "inspector/workflows/triage_folder.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

template <class Value>
bool reads_back(ByteView input, Value (*read)(std::istream&), void (*write)(std::ostream&, const Value&)) {
    std::istringstream given{std::string(detail::text_of(input))};
    std::stringstream first;
    try {
        write(first, read(given));
    } catch (const formats::Error&) {
        return false;
    }
    std::ostringstream second;
    write(second, read(first));
    require_promise(first.str() == second.str(), "a file of the cache reads back as written");
    return true;
}

bool run_triage(ByteView input) {
    std::istringstream given{std::string(detail::text_of(input))};
    bool has_survey = false;
    analysis::read_surveys(given, [&](const std::string& /*stamp*/, const analysis::Survey& survey) {
        std::size_t sorted = 0;
        for (const auto& match : analysis::sort_into_matches(survey.sightings, true)) sorted += match.size();
        require_promise(sorted == survey.sightings.size(), "each file is in one match");
        has_survey = true;
    });
    return has_survey || reads_back(input, analysis::read_summary, analysis::write_summary) ||
           reads_back(input, analysis::read_job, analysis::write_job) ||
           reads_back(input, analysis::read_plan, analysis::write_plan);
}

std::vector<Bytes> triage_seeds() {
    const analysis::MatchFiles match{
        "0123456789abcdef", "m", {{"m.zip/A.fprec", "1/0/A.fprec"}, {"B.jsonl", "", 2}}, {"copy"}};
    const analysis::Sighting sighting{.shown = "m.zip/A.fprec", .archive = 5, .peers = {{1, 2, {0}, true, 3, 4, {5}}}};
    std::array<std::ostringstream, 4> files;
    analysis::write_summary(files[0], {.status = analysis::MatchStatus::diverged, .signature = "s", .builds = {"1.0"}});
    analysis::write_job(files[1], match);
    analysis::write_plan(files[2], {{match}, {{"C.fprec", "empty"}}, {"notes.txt"}});
    analysis::write_survey(files[3], "stamp", {{sighting, sighting}, {{"C.fprec", "empty"}}, {"notes.txt"}});
    return {owned(files[0].str()), owned(files[1].str()), owned(files[2].str()), owned(files[3].str())};
}

bool run_archive(ByteView input) {
    constexpr std::uint64_t limit = 1 << 16;
    const Scratch scratch;
    write_file(scratch / "given.zip", detail::text_of(input));
    std::uint64_t budget = limit;
    const formats::Unpacked content = formats::unpack(scratch / "given.zip", scratch / "out", budget);
    std::uint64_t bytes = 0;
    for (const formats::ArchiveEntry& entry : content.entries) {
        if (entry.file.empty()) continue;
        require_promise(std::filesystem::canonical(entry.file).parent_path().parent_path().parent_path() ==
                            std::filesystem::canonical(scratch / "out"),
                        "a file is unpacked below the folder");
        bytes += std::filesystem::file_size(entry.file);
    }
    require_promise(bytes <= limit, "no more is unpacked than the budget");
    return content.failure.empty() && bytes > 0;
}

/// A zip as it is streamed: stored entries, with no directory at its end.
std::vector<Bytes> archive_seeds() {
    std::string zip;
    for (const std::string name : {"a/A.fprec", "B.fprec", "a\\.", "a/A.fprec"}) {
        using namespace std::string_view_literals;
        // The content is "x", with its CRC.
        zip += "PK\3\4\12\0\0\0\0\0\0\0\41\0\x83\x16\xdc\x8c\1\0\0\0\1\0\0\0"sv;
        zip += std::string{static_cast<char>(name.size()), 0, 0, 0} + name + 'x';
    }
    return {owned(zip + "PK\1\2")};
}

}  // namespace

const FuzzTarget triage_target{run_triage, triage_seeds};
const FuzzTarget archive_target{run_archive, archive_seeds};

}  // namespace forkpoint::test
