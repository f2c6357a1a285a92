// The plan, and the job for one match.

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <ostream>
#include <set>

#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "formats/import/side_by_side.hpp"
#include "inspector/diagnosis/diagnosis.hpp"
#include "inspector/model/signature.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/process/child.hpp"
#include "inspector/report/document.hpp"
#include "inspector/staging/stage.hpp"
#include "inspector/workflows/triage.hpp"

namespace forkpoint::analysis {
namespace {

/// Following it for as long as `diff` does would take longer than all the rest.
constexpr Frame frames_of_fallout = 30;
constexpr std::size_t digits_of_a_build_id = 8;

std::string build_label(const Setup& setup) {
    const std::string& id = setup.build_id;
    const bool is_the_linkers = id.size() >= 32 && id.find_first_not_of("0123456789abcdef+") == std::string::npos;
    std::string brief = is_the_linkers ? id.substr(0, digits_of_a_build_id) : id;
    if (const std::size_t plus = id.find('+'); is_the_linkers && plus != std::string::npos)
        brief += id.substr(plus, 1 + digits_of_a_build_id);
    if (setup.game_version.empty()) return brief.empty() ? "unknown" : brief;
    return brief.empty() ? setup.game_version : fmt::format("{} ({})", setup.game_version, brief);
}

/// "Linux x86-64".
std::string platform_label(const Track& track) {
    const auto first_word = [&](const char* entry) {
        const std::string text = formats::environment_entry(track.info(), entry);
        return text.substr(0, text.find(' '));
    };
    const std::string system = first_word("os");
    const std::string cpu = first_word("cpu");
    if (system.empty() || cpu.empty()) return system.empty() && cpu.empty() ? "unknown" : system + cpu;
    return system + ' ' + cpu;
}

std::string rules_stamp_of(const TriageOptions& options) {
    Fingerprint stamp = Fingerprint().add(version()).add(options.open.stamp());
    for (const auto* list : {&options.rules.ignore, &options.rules.unordered, &options.rules.keys}) {
        stamp.add(list->size());
        for (const std::string& rule : *list) stamp.add(rule);
    }
    for (const std::string& program : options.games.naming.symbols) stamp.add(program);
    stamp.add(options.games.naming.type);
    const SceneSettings& scene = options.scene;
    for (const auto* each : {&scene.position, &scene.angle, &scene.size, &scene.shape, &scene.right, &scene.up})
        stamp.add(*each);
    return stamp.add(formats::path_text(options.source)).add(options.keep_folders ? 1 : 0).text();
}

/// Empty if no track has a game.
std::string games_stamp_of(const Tracks& tracks, const Games& games) {
    if (games.command.empty() && games.by_track.empty()) return {};
    Fingerprint stamp = Fingerprint().add(games.time_limit.count());
    for (const Track& track : tracks) {
        stamp.add(track.name());
        for (const std::string& word : games.command_for(track))
            stamp.add(word).add_file(formats::path_from_text(word));
    }
    return stamp.text();
}

class MatchJob {
public:
    MatchJob(const MatchFiles& match, const std::filesystem::path& reports, const TriageFolder& out,
             const TriageOptions& options)
        : match_(match), shelves_{reports, out.unpacked()}, out_(out), options_(options) {}

    bool run() {
        std::optional<MatchSummary> earlier = options_.again ? std::nullopt : out_.summary_of(match_.key);
        summary_.rules_stamp = rules_stamp_of(options_);
        if (earlier && !still_counts(*earlier)) earlier.reset();
        // No game is asked about peers that agree.
        if (earlier &&
            (earlier->status == MatchStatus::identical || (options_.games.empty() && earlier->games_stamp.empty())))
            return false;
        try {
            tracks_ = open_match(match_, shelves_, options_.open);
            games_ =
                options_.games.games_for(tracks_, Strangers::passed_over, summary_.warnings, options_.open.progress);
            summary_.games_stamp = games_stamp_of(tracks_, games_);
            if (earlier && earlier->games_stamp == summary_.games_stamp) return false;
            look_at_the_match();
        } catch (const std::exception& error) {
            formats::report_progress(options_.open.progress, "Triage", 0);
            summary_.status = MatchStatus::trouble;
            summary_.headline = cutter().cut(error.what());
        }
        std::error_code ignored;
        if (summary_.status != MatchStatus::diverged) std::filesystem::remove(out_.report(match_.key), ignored);
        formats::write_whole(out_.summary(match_.key), [&](std::ostream& out) { write_summary(out, summary_); });
        return true;
    }

private:
    /// Trouble may have been the machine's, such as a full disk.
    bool still_counts(const MatchSummary& earlier) const {
        std::error_code ignored;
        return earlier.rules_stamp == summary_.rules_stamp && earlier.status != MatchStatus::trouble &&
               (earlier.status != MatchStatus::diverged || std::filesystem::exists(out_.report(match_.key), ignored));
    }

    formats::FolderCutter cutter() const {
        formats::FolderCutter cutter;
        for (const MatchFile& file : match_.files)
            cutter.replace(formats::path_text(shelves_.path_of(file)), file.shown);
        return cutter;
    }

    void describe_the_peers() {
        std::set<std::string> builds;
        std::set<std::string> platforms;
        for (const Track& track : tracks_) {
            if (!is_played(track)) continue;
            builds.insert(build_label(track.info().setup));
            platforms.insert(platform_label(track));
        }
        summary_.game = tracks_.front().info().setup.game;
        summary_.builds.assign(builds.begin(), builds.end());
        summary_.platforms.assign(platforms.begin(), platforms.end());
    }

    void look_at_the_match() {
        describe_the_peers();
        const CompareOptions rules{
            .diff = options_.rules, .fallout_frames = frames_of_fallout, .progress = options_.open.progress};
        Comparison comparison = compare(tracks_, rules);
        const bool is_alone = std::ranges::count(comparison.took_part, true) < 2;
        if (!summary_.games_stamp.empty() && (comparison.diverged || is_alone)) {
            const unsigned cores = process::usable_cores();
            games_.side_by_side = std::max(cores / (options_.jobs == 0 ? cores : options_.jobs), 1U);
            const Diagnosis diagnosis = diagnose(tracks_, games_, rules);
            for (const LoggedRun& logged : diagnosis.log) {
                const Status& failure = logged.outcome.failure;
                if (!failure && failure.code() != Code::not_found && !logged.run.variation.is_preloaded() &&
                    summary_.warnings.empty())
                    summary_.warnings.push_back(cutter().cut(failure.message()));
            }
            comparison = diagnosis;
        }
        summary_.status = result_of(comparison).status;
        // A track that agrees with its own replay may still have left its peers.
        if (is_alone && summary_.status == MatchStatus::identical) summary_.status = MatchStatus::alone;
        ReportContext context{
            .games = {games_.command}, .keep_folders = options_.keep_folders, .source = options_.source};
        for (const auto& own : games_.by_track) context.games.push_back(own.second);
        const Comparison shared = report::Sharing(tracks_, comparison, context).cut(comparison);
        summary_.headline = shared.headline;
        if (!comparison.diverged) return;
        summary_.signature = signature_of(shared);
        summary_.bug = describe_bug(shared);
        summary_.fix = usual_fix(shared);
        if (shared.verdict.location && shared.verdict.location->how != How::record)
            summary_.location = describe_with_function(*shared.verdict.location);
        summary_.frame = parting_frame(shared);
        context.scene = options_.scene;
        write_report(tracks_, comparison, out_.report(match_.key), true, context);
    }

    const MatchFiles& match_;
    Shelves shelves_;
    const TriageFolder& out_;
    const TriageOptions& options_;
    Tracks tracks_;
    Games games_;
    MatchSummary summary_;
};

}  // namespace

Intake plan_triage(const std::filesystem::path& reports, const TriageFolder& out, const TriageOptions& options) {
    Intake plan = take_in({reports, out.unpacked()}, {}, {options.open, options.jobs, out.surveys(), true});
    out.keep_only(plan.matches);
    out.set_reports(reports);
    formats::write_whole(out.plan(), [&](std::ostream& stream) { write_plan(stream, plan); });
    return plan;
}

bool triage_match(const MatchFiles& match, const std::filesystem::path& reports, const TriageFolder& out,
                  const TriageOptions& options) {
    return MatchJob(match, reports, out, options).run();
}

std::size_t triage_matches(const std::vector<MatchFiles>& matches, const std::filesystem::path& reports,
                           const TriageFolder& out, const TriageOptions& options) {
    std::atomic<std::size_t> done{0};
    formats::side_by_side(matches.size(), options.jobs != 0 ? options.jobs : process::usable_cores(),
                          "Comparing matches", options.open.progress,
                          [&](std::size_t index, const Progress& keep_going) {
                              TriageOptions own = options;
                              own.open.progress = keep_going;
                              if (triage_match(matches[index], reports, out, own)) ++done;
                          });
    return done;
}

}  // namespace forkpoint::analysis
