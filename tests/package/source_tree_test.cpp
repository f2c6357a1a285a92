// Holds the source tree to the layout in docs/developing.md.

#include <gmock/gmock.h>

#include <algorithm>
#include <fstream>

#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

/// Each folder may use those before it.
const std::vector<std::string> folder_order{"core/include/",        "core/state/",        "core/session/",
                                            "core/net/include/",    "core/net/wire/",     "core/net/transport/",
                                            "core/net/mesh/",       "core/net/webrtc/",   "formats/base/",
                                            "formats/codec/",       "formats/json/",      "formats/queue/",
                                            "formats/recording/",   "formats/job/",       "formats/import/",
                                            "formats/jsonl/",       "formats/text/",      "formats/export/",
                                            "formats/open/",        "recorder/include/",  "recorder/platform/",
                                            "recorder/pipeline/",   "recorder/replay/",   "recorder/session/",
                                            "recorder/hooks/",      "recorder/c/",        "inspector/model/",
                                            "inspector/compare/",   "inspector/views/",   "inspector/report/",
                                            "inspector/process/",   "inspector/preload/", "inspector/preload_image/",
                                            "inspector/layouts/",   "inspector/run/",     "inspector/symbols/",
                                            "inspector/tracer/",    "inspector/blame/",   "inspector/no_tracer/",
                                            "inspector/diagnosis/", "inspector/staging/", "inspector/intake/",
                                            "inspector/workflows/", "inspector/cli/",     "inspector/gui/"};

std::size_t place_of(std::string_view file) {
    return std::ranges::find_if(folder_order, [&](const std::string& folder) { return file.starts_with(folder); }) -
           folder_order.begin();
}

std::vector<std::string> product_sources() {
    std::vector<std::string> files;
    for (const char* top : {"core", "formats", "recorder", "inspector"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(source_dir() / top)) {
            const std::filesystem::path kind = entry.path().extension();
            if (kind == ".cpp" || kind == ".hpp" || kind == ".h") {
                files.push_back(entry.path().lexically_relative(source_dir()).generic_string());
            }
        }
    }
    return files;
}

/// Forkpoint's own by their path from the root, and all others as they are written.
std::vector<std::string> includes_of(const std::string& file) {
    std::vector<std::string> included;
    std::ifstream source(source_dir() / file);
    for (std::string line; std::getline(source, line);) {
        if (!line.starts_with("#include ")) continue;
        std::string& name = included.emplace_back(line.substr(10, line.find_first_of("\">", 10) - 10));
        for (const std::string root : {"core/include/", "core/net/include/", "recorder/include/"}) {
            if (std::filesystem::exists(source_dir() / root / name)) name.insert(0, root);
        }
    }
    return included;
}

bool may_use(const std::string& file, const std::string& header) {
    const std::size_t place = place_of(header);
    if (place == folder_order.size()) {
        // Newer versions of fmt have no format() in core.h.
        return header != "fmt/core.h" && !header.starts_with("tests/") && !header.starts_with("samples/") &&
               (!header.starts_with('Q') || file.starts_with("inspector/gui/"));
    }
    const bool for_tools_only = place >= place_of("formats/import/") && place <= place_of("formats/open/");
    if (file.starts_with("recorder/") && for_tools_only) return false;
    if (file.starts_with("inspector/") && header.starts_with("recorder/")) return false;
    return place <= place_of(file) && (file.starts_with("core/net/") || !header.starts_with("core/net/"));
}

TEST(SourceTree, EachFolderUsesOnlyThoseBeforeIt) {
    std::vector<std::string> breaches;
    std::size_t own_includes = 0;
    for (const std::string& file : product_sources()) {
        if (place_of(file) == folder_order.size()) breaches.push_back(file + " is in none of the folders");
        for (const std::string& header : includes_of(file)) {
            own_includes += place_of(header) < folder_order.size() ? 1 : 0;
            if (!may_use(file, header)) breaches.push_back(file + " includes " + header);
        }
    }
    EXPECT_GT(own_includes, 500U);
    EXPECT_THAT(breaches, testing::IsEmpty());
}

TEST(SourceTree, NoSourceFileLiesBesideSubfolders) {
    for (const std::string& file : product_sources()) {
        if (!file.ends_with(".cpp")) continue;
        for (const auto& neighbour : std::filesystem::directory_iterator((source_dir() / file).parent_path())) {
            EXPECT_FALSE(neighbour.is_directory()) << file << " lies beside " << neighbour.path().filename();
        }
    }
}

TEST(SourceTree, TheManualListsEveryFindingsCode) {
    const std::string page = read_file(source_dir() / "docs/findings.md");
    std::size_t codes = 0;
    for (const std::string& file : product_sources()) {
        if (!file.starts_with("inspector/")) continue;
        const std::string source = read_file(source_dir() / file);
        for (std::size_t call = source.find(".note("); call != std::string::npos;
             call = source.find(".note(", call + 1)) {
            const std::size_t quote = source.find_first_not_of(" \n", call + 6);
            if (source[quote] != '"') continue;
            const std::string code = source.substr(quote + 1, source.find('"', quote + 1) - quote - 1);
            EXPECT_NE(page.find('`' + code + '`'), std::string::npos) << code << " in " << file;
            ++codes;
        }
    }
    EXPECT_GT(codes, 30U);
}

TEST(SourceTree, NoPageButTheFormatIsLong) {
    for (const auto& page : std::filesystem::directory_iterator(source_dir() / "docs")) {
        if (page.path().extension() != ".md" || page.path().filename() == "format.md") continue;
        EXPECT_LE(page.file_size(), 12'000U) << page.path();
    }
}

}  // namespace
}  // namespace forkpoint::test
