#include "inspector/gui/data/triage_result.hpp"

#include <QDir>
#include <fstream>

#include "inspector/gui/data/text.hpp"

namespace forkpoint::gui {

Sources TriageResult::sources_of(std::size_t match, Sources how) const {
    const analysis::MatchFiles& files = triage.plan.matches.at(match);
    how.files.clear();
    for (const analysis::MatchFile& file : files.files) {
        how.files << QString::fromStdU16String(shelves.path_of(file).u16string());
    }
    how.files.removeDuplicates();
    how.shelved = {files, shelves};
    return how;
}

bool is_triage_folder(const QString& path) {
    return QDir(path).exists(analysis::triage_marker);
}

TriageResult read_triage(const QString& folder) {
    const analysis::TriageFolder out(std::filesystem::absolute(to_path(folder)), false);
    std::ifstream plan(out.plan(), std::ios::binary);
    return {analysis::gather_triage(analysis::read_plan(plan), out), {out.reports(), out.unpacked()}};
}

}  // namespace forkpoint::gui
