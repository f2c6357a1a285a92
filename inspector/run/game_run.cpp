#include "inspector/run/game_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "formats/base/output_file.hpp"
#include "formats/base/path_text.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/run/api_names.hpp"
#include "inspector/diagnosis/checkpoints.hpp"
#include "inspector/run/commands.hpp"
#include "inspector/run/launcher.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

/// How long a game that has delivered its replay may take to shut down.
constexpr std::chrono::seconds shutdown_grace{3};
constexpr std::size_t quoted_output_bytes = 300;

formats::ReplayJob job_for(const Tracks& tracks, const GameRun& run, const std::filesystem::path& output) {
    const ReplayOptions& options = run.options;
    formats::ReplayJob job{.recording = std::filesystem::absolute(tracks.at(run.track).recording()),
                           .track = formats::track_key(tracks[run.track].info()),
                           .output = output,
                           .overwrite = true,  // A debugger may run the game more than once.
                           .mode = options.mode,
                           .until = options.until,
                           .detail = run.detail,
                           .seat = options.seat,
                           .shuffle = options.shuffle,
                           .pause_at = options.pause_at,
                           .pause_ms = options.pause_ms,
                           .break_at = options.break_at,
                           .schedule_until = run.schedule_until};
    for (const Track& other : tracks) {
        if (other.name() == options.options_of) job.options_of = formats::track_key(other.info());
        if (other.info().origin == detail::Origin::replay) continue;
        const std::filesystem::path file = std::filesystem::absolute(other.recording());
        if (file != job.recording && std::ranges::count(job.lenders, file) == 0) job.lenders.push_back(file);
    }
    if (job.options_of.empty() && !options.options_of.empty()) {
        throw formats::Error(Code::invalid_argument,
                             fmt::format("--options-of {}: there is no such track; add its file", options.options_of));
    }
    return job;
}

/// AddressSanitizer holds freed blocks back, and shuffling them would then change no address.
Variables variables_for(const GameRun& run) {
    if (run.options.shuffle == 0) return {};
    const char* own = std::getenv("ASAN_OPTIONS");
    return {{"ASAN_OPTIONS", fmt::format("quarantine_size_mb=0:thread_local_quarantine_size_kb=0:{}", own ? own : "")}};
}

ProcessResult wait_for_game(const GameRun& run, const std::filesystem::path& job_file, const std::string& activity) {
    std::vector<std::string> command = run.command;
    command.insert(command.end(), {std::string(formats::replay_flag), formats::path_text(job_file)});
    if (run.options.break_at) return run_in_terminal(command, variables_for(run));
    std::optional<std::chrono::steady_clock::time_point> delivered;
    return run_process(command, variables_for(run), run.time_limit, [&] {
        const formats::ReplayStatus status = formats::read_replay_status(job_file).value_or(formats::ReplayStatus{});
        const double done = static_cast<double>(status.frame) / static_cast<double>(std::max<Frame>(status.until, 1));
        formats::report_progress(run.options.progress, activity, std::clamp(done, 0.0, 1.0));
        const auto now = std::chrono::steady_clock::now();
        if (status.finished && !delivered) delivered = now;
        return !delivered || now - *delivered < shutdown_grace;
    });
}

/// The last line of the output that holds the mark, from the line's start. Empty if there is none.
std::string_view last_line_with(std::string_view output, std::string_view mark) {
    const std::size_t at = output.rfind(mark);
    if (at == std::string_view::npos) return {};
    output.remove_prefix(output.rfind('\n', at) + 1);
    return output.substr(0, std::min(output.find_first_of("\r\n"), quoted_output_bytes));
}

/// The last lines that the game printed, on one line. A sanitizer ends with stacks and a legend, so its error is
/// quoted in their place.
std::string last_words(std::string output) {
    for (const std::string_view mark : {"SUMMARY: AddressSanitizer", "SUMMARY: HWAddressSanitizer",
                                        "SUMMARY: MemorySanitizer", "SUMMARY: ThreadSanitizer", ": runtime error: "}) {
        const std::string_view line = last_line_with(output, mark);
        if (!line.empty()) return fmt::format(". It reported: {}", line);
    }
    output.erase(output.find_last_not_of(" \t\r\n") + 1);
    if (output.size() > quoted_output_bytes) {
        const std::size_t line = std::min(output.find('\n', output.size() - quoted_output_bytes), output.rfind('\n'));
        if (line != std::string::npos) output.erase(0, line + 1);
    }
    std::ranges::replace_if(
        output, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    return output.empty() ? "" : fmt::format(". It last printed: {:.{}}", output, quoted_output_bytes);
}

/// For a game that left no result.
Status explain_silence(const Track& track, const GameRun& run, const ProcessResult& process,
                       const std::optional<formats::ReplayStatus>& status) {
    if (process.end == ProcessEnd::not_started) {
        const std::string& program = run.command.front();
        std::error_code ignored;
        const bool is_here = program.find('/') == std::string::npos && std::filesystem::exists(program, ignored);
        return {Code::io, fmt::format("it did not start ({}); {}", process.output,
                                      is_here ? "for the file in this folder, write ./" + program : "check the path")};
    }
    const bool hung = process.end == ProcessEnd::timed_out;
    std::string text = hung ? "it was stopped at the time limit of " + counted(run.time_limit.count(), "second")
                       : process.end == ProcessEnd::crashed ? fmt::format("it crashed (signal {})", process.code)
                                                            : fmt::format("it exited with code {}", process.code);
    if (!status) {
        text += " without taking up the replay; ";
        text += is_log(track) ? "a game that only writes a log cannot replay it"
                              : fmt::format("its main() must first {}", api_names(track.info()).take_up_replay);
        if (run.options.break_at) text += ", and a debugger must be told to run it";
    } else {
        text += fmt::format(" before the replay was done, at frame {} or later; ", status->frame);
        text += hung ? "if it is only slow, raise --time-limit" : "to see why, run it in a debugger with --break-at";
        if (run.options.break_at) text = "the debugger ended before the replay did; continue to the end for a result";
    }
    return {hung ? Code::timed_out : Code::io, text + last_words(process.output)};
}

Track open_replay(const std::shared_ptr<formats::TemporaryFolder>& folder, const std::filesystem::path& file,
                  const std::filesystem::path& shown_as) {
    Tracks written = formats::open_recording(file, formats::StandIn{.source = shown_as, .owner = folder});
    if (written.size() != 1) throw formats::Error(Code::damaged, "what it wrote is not one replay");
    return std::move(written.front());
}

}  // namespace

Track run_game(const Tracks& tracks, const GameRun& run) {
    const auto folder = std::make_shared<formats::TemporaryFolder>();
    const std::filesystem::path place = std::filesystem::absolute(folder->path());
    const std::filesystem::path job_file = place / "job.json";
    const formats::ReplayJob job = job_for(tracks, run, place / "replay.fprec");
    formats::write_replay_job(job_file, job);

    const std::string& name = tracks[run.track].name();
    const ProcessResult process =
        wait_for_game(run, job_file, fmt::format("replaying {} {}", name, mode_name(job.mode)));
    const std::optional<formats::ReplayStatus> status = formats::read_replay_status(job_file);
    Status result =
        status && status->finished ? status->result : explain_silence(tracks[run.track], run, process, status);
    try {
        if (result) return open_replay(folder, job.output, run.options.out.empty() ? "replay" : run.options.out);
    } catch (const formats::Error& error) {
        result = {Code::damaged, error.what()};
    }
    // Only the user cancels, whatever a game may claim.
    throw formats::Error(result.code() == Code::cancelled ? Code::refused : result.code(),
                         fmt::format("{} could not replay {}: {}", command_text(run.command), name, result.message()));
}

ReplayResult replay(const Tracks& tracks, std::size_t track, const Games& games, const ReplayOptions& options) {
    const Track& original = tracks.at(track);
    const GameRun run{track, games.command_for(original), games.time_limit, options};
    if (run.command.empty()) {
        throw formats::Error(Code::invalid_argument,
                             fmt::format("no game is named for {0}; add --game {0}=COMMAND", original.name()));
    }
    std::optional<formats::OutputFile> kept;
    if (!options.out.empty()) {
        std::vector<std::filesystem::path> inputs(tracks.size());
        std::ranges::transform(tracks, inputs.begin(), &Track::source);
        kept.emplace(options.out, inputs, options.overwrite);
    }
    Track result = run_game(tracks, run);
    if (kept) {
        std::error_code error;
        std::filesystem::copy_file(result.recording(), kept->temporary(), error);
        if (error) throw formats::Error(Code::io, formats::path_text(options.out) + ": " + error.message());
        kept->publish();
    }
    const Tracks pair{original, result};
    Comparison comparison = compare(pair, {.diff = options.diff, .progress = options.progress});
    set_aside_unshared_checkpoints(pair, comparison);
    if (comparison.diverged && comparison.verdict.cause == Cause::undetermined) {
        comparison.verdict.next_step =
            "If the game has not changed since the recording was made, `forkpoint diff` "
            "with the same file and --game runs the experiments that name the cause.";
    }
    return {std::move(result), std::move(comparison)};
}

}  // namespace forkpoint::analysis
