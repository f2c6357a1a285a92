#include "inspector/gui/data/game_jobs.hpp"

#include "inspector/compare/states.hpp"
#include "inspector/diagnosis/discarded.hpp"
#include "inspector/gui/data/text.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/workflows/shrink.hpp"
#include "inspector/workflows/verify.hpp"

namespace forkpoint::gui {
namespace {

QString with_warnings(QString text, const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) text += '\n' + shown_lines(warning);
    return text;
}

/// The game may have been named only now, and with it the types of raw states.
formats::Tracks named_tracks(const GameJob& job, bool needs_states, std::vector<std::string>& warnings) {
    formats::Tracks tracks = job.document->tracks_from_files();
    analysis::Naming naming = job.document->sources.games.naming;
    naming.may_drop_states = !needs_states;
    if (naming.symbols.empty()) analysis::name_states(tracks, naming, job.games, warnings, job.progress);
    return tracks;
}

GameResult add_replay(const GameJob& job, std::size_t of, const formats::Variation& variation,
                      const std::string& name) {
    const formats::Tracks tracks = job.document->tracks_from_files();
    auto result = analysis::replay(tracks, of, job.games, variation,
                                   {.progress = job.progress, .diff = job.document->sources.rules});
    result.track.rename(tracks[of].name() + " " + name);
    const QString outcome = "The " + shown(name) + " replay " +
                            (result.comparison.diverged ? "does not reproduce " : "reproduces ") +
                            job.document->facts[of].name + ". " + shown(result.comparison.headline);
    return {outcome, [&workspace = job.workspace, parting = result.comparison.first_diverging_frame,
                      next = with_replay(*job.document, of, std::move(result.track), result.comparison)] {
                workspace.replace(next, parting.value_or(workspace.frame()));
            }};
}

Rows rows_of_checks(const std::vector<analysis::Check>& checks) {
    Rows table{{"Check", "Outcome", "What was tried"}};
    for (const analysis::Check& check : checks) {
        // In the order of CheckOutcome.
        constexpr Tone tones[] = {Tone::good, Tone::diverged, Tone::muted, Tone::notable};
        const auto outcome = static_cast<std::size_t>(check.outcome);
        const QString sign = QString("✓✗–?").at(static_cast<qsizetype>(outcome));
        table.rows.push_back(
            {{{shown(check.name)}, {sign + ' ' + shown(name_of(check.outcome)), tones[outcome]}, {shown(check.text)}}});
    }
    return table;
}

}  // namespace

GameResult diagnose_match(const GameJob& job) {
    std::vector<std::string> warnings;
    formats::Tracks tracks = named_tracks(job, true, warnings);
    analysis::Diagnosis diagnosis = analysis::diagnose(tracks, job.games, job.document->options(job.progress));
    diagnosis.warnings.insert(diagnosis.warnings.end(), warnings.begin(), warnings.end());
    QString outcome =
        "Tried " + shown(analysis::counted(std::ssize(diagnosis.verdict.experiments), "experiment")) + ".";
    if (diagnosis.diverged) outcome += " Cause: " + shown(name_of(diagnosis.verdict.cause)) + ". See Evidence.";
    outcome = with_warnings(outcome, diagnosis.warnings);
    return {outcome, [&workspace = job.workspace,
                      next = with_diagnosis(*job.document, std::move(tracks), std::move(diagnosis), job.games)] {
                workspace.replace(next, next->landing());
                if (next->comparison().verdict.cause != analysis::Cause::undetermined) Q_EMIT workspace.cause_named();
            }};
}

GameResult replay_track(const GameJob& job, std::size_t track, formats::ReplayMode mode) {
    return add_replay(job, track, {.mode = mode}, std::string(formats::mode_name(mode)));
}

GameResult replay_experiment(const GameJob& job, std::size_t experiment) {
    const analysis::LoggedRun& logged = job.document->comparison().log.at(experiment);
    GameJob same = job;
    // It may be that of another peer's build.
    same.games = {.command = logged.run.command, .time_limit = job.games.time_limit};
    return add_replay(same, logged.run.track, logged.run.variation, logged.name);
}

GameResult find_writers(const GameJob& job, std::size_t track, Frame frame, const std::string& path) {
    const formats::Tracks tracks = job.document->tracks_from_files();
    analysis::CompareOptions options = job.document->sources.options(job.progress);
    options.from = analysis::last_resync_before(tracks, frame);
    const Blame blame = blame_of(analysis::find_writes(tracks, track, job.games, frame, path, options),
                                 tracks[track].name(), frame, path);
    return {blame.headline, [&workspace = job.workspace, blame] { workspace.show_blame(blame); }};
}

GameResult replay_discarded(const GameJob& job, PassOfTrack pass, Frame frame) {
    const formats::Track replay = analysis::replay_to_discarded_pass(job.document->tracks().at(pass.track), job.games,
                                                                     frame - 1, pass.number, job.progress);
    detail::FrameRecord record = replay.read(frame, analysis::state_only).value_or(detail::FrameRecord());
    const HeldStatePtr state = hold_state(frame, replay.info().state_schema, std::move(record.state));
    if (!state) throw formats::Error(Code::not_found, "The game showed no state after that pass.");
    return {QString("This is state %1 as pass %2 made it.").arg(frame).arg(pass.number + 1),
            [&workspace = job.workspace, pass, state] {
                workspace.show_discarded({pass, state});
            }};
}

GameResult verify_build(const GameJob& job, const QString& file) {
    std::vector<std::string> warnings;
    const formats::Tracks tracks = named_tracks(job, false, warnings);
    const analysis::Verification result = analysis::verify(
        tracks, job.games,
        {job.document->sources.options(job.progress), {}, [&](std::string_view) { return to_path(file); }});
    QString outcome = shown(result.sentence() + ' ' + result.reproduction);
    if (result.failure) outcome += '\n' + headline_text(result.failure->diagnosis);
    return {.outcome = with_warnings(with_warnings(outcome, warnings), result.warnings),
            .checks = rows_of_checks(result.checks),
            .file = result.failure && !result.failure->file.empty() ? file : QString()};
}

GameResult shrink_match(const GameJob& job, const QString& file, bool overwrite) {
    std::vector<std::filesystem::path> inputs;
    for (const QString& input : job.document->sources.files) inputs.push_back(to_path(input));
    // Before the search, so that a name that will not do costs no time.
    (void)formats::OutputFile(to_path(file), inputs, overwrite);
    const auto keep = [&](const std::filesystem::path& better) {
        formats::OutputFile out(to_path(file), inputs, std::exchange(overwrite, true));
        std::filesystem::copy_file(better, out.temporary());
        out.publish();
    };
    std::vector<std::string> warnings;
    const formats::Tracks tracks = named_tracks(job, true, warnings);
    const analysis::Shrunk result = analysis::shrink(tracks, job.games, {job.document->options(job.progress), keep});
    const auto size = [](const analysis::MatchSize& match) {
        return shown(analysis::listed(std::array{analysis::counted(match.frames, "frame"),
                                                 analysis::counted(match.rollbacks, "rollback"),
                                                 analysis::counted(match.input_changes, "input change")}));
    };
    const QString outcome = "Wrote " + shown(file.toStdString()) + ". The bug needs " + size(result.after) + ", of " +
                            size(result.before) + ".";
    return {.outcome = with_warnings(with_warnings(outcome, warnings), result.warnings), .file = file};
}

}  // namespace forkpoint::gui
