#include "core/state/diff.hpp"
#include "formats/base/path_text.hpp"
#include "formats/open/frame_files.hpp"
#include "formats/open/open.hpp"
#include "inspector/cli/project.hpp"
#include "inspector/compare/compare.hpp"
#include "inspector/report/report.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

void read_as_names(std::string_view text, const std::filesystem::path& content) {
    std::vector<formats::LogFile> files;
    while (!text.empty()) {
        const std::string_view name = text.substr(0, std::min<std::size_t>(text.find('\n'), 40));
        text.remove_prefix(std::min(name.size() + 1, text.size()));
        files.push_back({content, formats::path_from_text(name)});
    }
    const std::size_t given = files.size();
    const std::vector<formats::LogFiles> logs = formats::take_frame_files(files, true, {});
    for (const formats::LogFiles& log : logs) {
        require_promise(log.files.size() <= given, "no file is two frames");
        require_promise(std::ranges::is_sorted(log.files, {}, [](const auto& file) { return file.number.digits; }),
                        "frames ascend");
    }
}

/// The first byte picks the options. Two logs follow, with a form feed between them.
bool run_text(ByteView input) {
    if (input.empty()) return false;
    const auto choice = std::to_integer<unsigned>(input[0]);
    const std::string_view text = detail::text_of(input.subspan(1));
    const std::size_t middle = std::min(text.find('\f'), text.size());
    const Scratch scratch;
    const std::vector files{scratch / ((choice & 8) != 0 ? "A.csv" : "A.log"),
                            scratch / ((choice & 8) != 0 ? "B.csv" : "B.log")};
    write_file(files[0], text.substr(0, middle));
    write_file(files[1], text.substr(std::min(middle + 1, text.size())));
    formats::OpenOptions options{.frame_regex = (choice & 1) != 0 ? R"(step (\w+))" : "",
                                 .no_rollbacks = (choice & 2) != 0};
    if ((choice & 4) != 0) options.strip_regexes = {R"(^\[[\d:]*\] ?)", "net.*"};
    try {
        if ((choice & 16) != 0) read_as_names(text, files[0]);
        const formats::Tracks tracks = formats::open_matches(files, options).front();
        analysis::CompareOptions rules;
        if ((choice & 32) != 0) rules.diff = {.ignore = {"*.hp"}, .unordered = {"*"}};
        const analysis::Comparison comparison = analysis::compare(tracks, rules);
        require_promise(!comparison.text || !comparison.diverged || !comparison.fields.empty(),
                        "text logs differ in a line");
        analysis::render_report(tracks, comparison, analysis::ReportFormat::text, {});
        analysis::render_report(tracks, comparison, analysis::ReportFormat::json, {});
        if (!comparison.text || !tracks[0].summary().frames) return true;
        const Bytes state = tracks[0].read(tracks[0].summary().frames->first).value().state.value_or(Bytes(4));
        const detail::Value root = *detail::Value::open(*tracks[0].info().state_schema, state);
        for (const detail::AlignedChild& child : detail::align_children({&root, 1}, {}))
            require_promise(static_cast<bool>(detail::find_path(root, child.path)), "a line's path leads to a line");
        return true;
    } catch (const formats::Error&) {
        return false;
    }
}

std::vector<Bytes> text_seeds() {
    const std::string log =
        "Seat: a\n[1:02] step 1\n  unit 4 {\n    hp: 1.5\n  }\n[1:03] step 2\nnet: late\n[1:03] step 2\n- x = "
        "3\n[1:04] step 3\n";
    return {owned('\5' + log + '\f' + log + "  more 1e-5"), owned('\43' + log + '\f' + log.substr(12)),
            owned('\100' + log + "\f{\n" + log),
            owned("\10title\nframe;id;x\n1;7;\"0,5\"\n2;7;1\n\fframe,id,x\n1,7,0.5\n2,\"8\n\",1"),
            owned("\20p1_frame7.txt\np1_frame8.txt\n\flog-00a4-x.txt\nlog-00a5-x.txt\n")};
}

bool run_project(ByteView input) {
    const Scratch scratch;
    write_file(scratch / "given.json", detail::text_of(input));
    try {
        cli::write_project(scratch / "again.json", cli::read_project(scratch / "given.json"));
    } catch (const formats::Error&) {
        return false;
    }
    cli::Project first = cli::read_project(scratch / "given.json");
    std::erase_if(first, [](const auto& member) { return member.second.empty(); });
    require_promise(first == cli::read_project(scratch / "again.json"), "a project reads back as written");
    return true;
}

std::vector<Bytes> project_seeds() {
    return {
        owned(R"x({"frame-regex": "t(\\d+)", "strip-regex": ["a", "b"], "no-rollbacks": true, "key": "uid"})x"),
        owned(
            R"({"scene-position": "at|px,py*0.5", "scene-angle": "yaw*-deg", "scene-size": "r*2|1", "scene-up": "-z"})")};
}

}  // namespace

const FuzzTarget text_target{run_text, text_seeds};
const FuzzTarget project_target{run_project, project_seeds};

}  // namespace forkpoint::test
