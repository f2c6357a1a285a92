#include "inspector/run/game_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "formats/base/path_text.hpp"
#include "formats/base/shell_word.hpp"
#include "formats/job/logging_game.hpp"
#include "formats/job/replay_job.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/layouts/programs.hpp"
#include "inspector/model/wording.hpp"
#include "inspector/preload/knobs.hpp"
#include "inspector/run/api_names.hpp"
#include "inspector/run/log_replay.hpp"
#include "inspector/run/log_steps.hpp"
#include "inspector/run/other_platforms.hpp"
#include "inspector/run/preloading.hpp"

namespace forkpoint::analysis {
namespace {

/// How long a game that has delivered its replay may take to shut down.
constexpr std::chrono::seconds shutdown_grace{3};
constexpr std::size_t quoted_output_bytes = 300;
constexpr const char* steps_file = "steps.jsonl";
constexpr const char* log_file = "log.jsonl";

formats::Error failure_of(const Tracks& tracks, const GameRun& run, const Status& why) {
    // Only the user cancels, whatever a game may claim.
    return {
        why.code() == Code::cancelled ? Code::refused : why.code(),
        fmt::format("{} could not replay {}: {}", command_text(run.command), tracks[run.track].name(), why.message())};
}

formats::ReplayJob job_for(const Tracks& tracks, const GameRun& run, const std::filesystem::path& output) {
    const std::string& options_of = run.variation.options_of;
    formats::ReplayJob job{.recording = std::filesystem::absolute(tracks.at(run.track).recording()),
                           .track = formats::track_key(tracks[run.track].info()),
                           .output = output,
                           .overwrite = true,  // A debugger may run the game more than once.
                           .variation = run.variation,
                           .detail = run.detail,
                           .states_at = run.states_at};
    job.variation.options_of.clear();
    add_mark(job.variation);
    for (const Track& other : tracks) {
        if (other.name() == options_of) job.variation.options_of = formats::track_key(other.info());
        if (other.info().origin == detail::Origin::replay) continue;
        const std::filesystem::path file = std::filesystem::absolute(other.recording());
        if (file != job.recording && std::ranges::count(job.lenders, file) == 0) job.lenders.push_back(file);
    }
    if (job.variation.options_of.empty() && !options_of.empty()) {
        throw formats::Error(Code::invalid_argument,
                             fmt::format("--options-of {}: there is no such track; add its file", options_of));
    }
    return job;
}

/// For a game that shows raw bytes. Its own debug information names them, or else what named the track: true if so.
bool add_layout(formats::ReplayJob& job, const detail::TrackInfo& track, const std::vector<std::string>& command) {
    const auto recorded = track.environment.find(formats::layout_key);
    if (recorded == track.environment.end()) return false;
    const auto own = layout_in_command(command, track, formats::read_layout_text(recorded->second).type);
    job.layout = own ? formats::layout_text(plain_layout(*own)) : recorded->second;
    return !own;
}

/// AddressSanitizer holds freed blocks back, and shuffling them would then change no address.
std::map<std::string, std::string> variables_for(const GameRun& run) {
    if (run.variation.shuffle == 0) return {};
    const char* own = std::getenv("ASAN_OPTIONS");
    return {{"ASAN_OPTIONS", fmt::format("quarantine_size_mb=0:thread_local_quarantine_size_kb=0:{}", own ? own : "")}};
}

/// The last line of the output that holds the mark, from the line's start. Empty if there is none.
std::string_view last_line_with(std::string_view output, std::string_view mark) {
    const std::size_t at = output.rfind(mark);
    if (at == std::string_view::npos) return {};
    output.remove_prefix(output.rfind('\n', at) + 1);
    return output.substr(0, std::min(output.find_first_of("\r\n"), quoted_output_bytes));
}

/// The last lines that the game printed, on one line. A sanitizer and Wine end with stacks and the like, so their error
/// is quoted in place of those.
std::string last_words(std::string output) {
    for (const std::string_view mark :
         {"SUMMARY: AddressSanitizer", "SUMMARY: HWAddressSanitizer", "SUMMARY: MemorySanitizer",
          "SUMMARY: ThreadSanitizer", ": runtime error: ", "wine: Unhandled "}) {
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

std::string describe_crash(int code) {
    return code < 0 ? fmt::format("it crashed (exception 0x{:X})", static_cast<std::uint32_t>(code))
                    : fmt::format("it crashed (signal {})", code);
}

/// For a game that left no result.
Status explain_silence(const Track& track, const GameRun& run, const Launch& launch, const ProcessResult& process,
                       const std::optional<formats::ReplayStatus>& status) {
    if (process.end == ProcessEnd::not_started) {
        const std::string& program = run.command.front();
        std::error_code ignored;
        const bool is_here = !formats::on_windows && program.find('/') == std::string::npos &&
                             std::filesystem::exists(formats::path_from_text(program), ignored);
        return {Code::io, fmt::format("it did not start ({}); {}{}", process.output,
                                      is_here ? "for the file in this folder, write ./" + program : "check the path",
                                      launcher_advice(track, run.command))};
    }
    const bool hung = process.end == ProcessEnd::timed_out;
    std::string text = hung ? "it was stopped at the time limit of " + counted(launch.time_limit.count(), "second")
                       : process.end == ProcessEnd::crashed ? describe_crash(process.code)
                                                            : fmt::format("it exited with code {}", process.code);
    if (!status) {
        text += fmt::format(" without taking up the replay; its main() must first {}",
                            api_names(track.info()).take_up_replay);
        if (run.variation.break_at) text += ", and a debugger must be told to run it";
        text += launcher_advice(track, run.command);
    } else {
        text += fmt::format(" before the replay was done, at frame {} or later; ", status->frame);
        text += hung ? "if it is only slow, raise --time-limit" : "to see why, run it in a debugger with --break-at";
        if (run.variation.break_at) text = "the debugger ended before the replay did; continue to the end for a result";
    }
    return {hung ? Code::timed_out : Code::io, text + last_words(process.output)};
}

/// For a game that only logs. It has no status file, so the log stands for one.
Status take_log(const Tracks& tracks, const GameRun& run, const PreparedRun& prepared, const ProcessResult& process) {
    const std::filesystem::path log = prepared.job_file.parent_path() / log_file;
    std::error_code missing;
    if (std::filesystem::exists(prepared.output, missing)) return {};
    std::optional<formats::ReplayStatus> reached;
    try {
        if (const std::uintmax_t size = std::filesystem::file_size(log, missing); !missing && size > 0) {
            formats::OutputFile out(prepared.output, {}, false);
            const std::optional<Frame> end =
                write_logged_replay(tracks, run.track, run.variation, log, out.temporary());
            if (!end) {
                out.publish();
                return {};
            }
            reached = formats::ReplayStatus{.frame = *end};
        }
    } catch (const formats::Error& error) {
        return error.status();
    }
    if (!reached || process.end != ProcessEnd::exited || process.code != 0)
        return explain_silence(tracks[run.track], run, prepared.launch, process, reached);
    return {Code::refused,
            fmt::format("its log has no line with the \"inputs\" of tick {}; it must run every step, log each "
                        "tick, and flush the log before it exits{}",
                        reached->frame, last_words(process.output))};
}

Track open_replay(const std::shared_ptr<formats::TemporaryFolder>& folder, const std::filesystem::path& file,
                  const std::filesystem::path& shown_as) {
    Tracks written = formats::open_recording(file, formats::StandIn{.source = shown_as, .owner = folder});
    if (written.size() != 1) throw formats::Error(Code::damaged, "what it wrote is not one replay");
    return std::move(written.front());
}

}  // namespace

GameRun under_debugger(GameRun run, Frame tick) {
    run.command.insert(run.command.begin(), {"gdb", "-ex", "run", "--args"});
    run.variation.until = tick + 1;
    run.variation.break_at = tick;
    return run;
}

PreparedRun prepare_run(const Tracks& tracks, const GameRun& run) {
    const auto folder = std::make_shared<formats::TemporaryFolder>();
    const std::filesystem::path place = std::filesystem::absolute(folder->path());
    const std::filesystem::path job_file = place / "job.json";
    formats::ReplayJob job = job_for(tracks, run, place / "replay.fprec");
    const bool borrows_layout = add_layout(job, tracks[run.track].info(), run.command);
    const bool under_wine = may_run_under_wine(tracks[run.track].info(), run.command);
    if (under_wine) link_for_wine(job, place);
    formats::write_replay_job(job_file, job);
    Launch launch{.command = run.command, .variables = variables_for(run), .time_limit = run.time_limit};
    launch.variables.merge(preload_into(place, run.variation));
    if (under_wine && !run.variation.break_at) launch.variables.merge(variables_for_wine());
    if (formats::is_of_a_logging_game(tracks[run.track].info())) {
        try {
            write_log_steps(tracks, run.track, run.variation, place / steps_file);
        } catch (const formats::Error& error) {
            throw failure_of(tracks, run, error.status());
        }
        launch.variables[preload::steps_variable] = formats::path_text(place / steps_file);
        launch.variables[log_variable] = formats::path_text(place / log_file);
    }
    launch.command.insert(launch.command.end(), {std::string(formats::replay_flag), formats::path_text(job_file)});
    return {folder, job_file, job.output, std::move(launch), borrows_layout};
}

ProcessResult wait_for_game(const PreparedRun& prepared, const Launcher& launcher,
                            const std::function<bool(double)>& keep_going) {
    const std::filesystem::path& job_file = prepared.job_file;
    Launch launch = prepared.launch;
    std::optional<std::chrono::steady_clock::time_point> delivered;
    launch.keep_waiting = [&] {
        const formats::ReplayStatus status = formats::read_replay_status(job_file).value_or(formats::ReplayStatus{});
        const double done = static_cast<double>(status.frame) / static_cast<double>(std::max<Frame>(status.until, 1));
        if (!keep_going(std::clamp(done, 0.0, 1.0))) return false;
        const auto now = std::chrono::steady_clock::now();
        if (status.finished && !delivered) delivered = now;
        return !delivered || now - *delivered < shutdown_grace;
    };
    return launcher(launch);
}

std::string activity_of(const Tracks& tracks, const GameRun& run) {
    return fmt::format("replaying {} {}", tracks[run.track].name(), mode_name(run.variation.mode));
}

Track run_game(const Tracks& tracks, const GameRun& run, const Launcher& launcher, const Progress& progress,
               const std::filesystem::path& shown_as) {
    const PreparedRun prepared = prepare_run(tracks, run);
    const std::string activity = activity_of(tracks, run);
    const ProcessResult process = wait_for_game(prepared, launcher, [&](double done) {
        formats::report_progress(progress, activity, done);
        return true;
    });
    return collect_replay(tracks, run, prepared, process, shown_as);
}

Track collect_replay(const Tracks& tracks, const GameRun& run, const PreparedRun& prepared,
                     const ProcessResult& process, const std::filesystem::path& shown_as) {
    const std::optional<formats::ReplayStatus> status = formats::read_replay_status(prepared.job_file);
    Status result = status && status->finished ? status->result
                    : !status && formats::is_of_a_logging_game(tracks[run.track].info())
                        ? take_log(tracks, run, prepared, process)
                        : explain_silence(tracks[run.track], run, prepared.launch, process, status);
    if (result && run.variation.is_preloaded() && !has_receipt(prepared.job_file)) {
        result = {Code::unsupported, fmt::format("the library that varies a game from outside was not in effect, as {}",
                                                 preload_obstacles())};
    }
    try {
        if (result) {
            Track replay = open_replay(prepared.folder, prepared.output, shown_as);
            // The library would have varied Wine or the emulator in its place.
            const std::string obstacle = run.variation.is_preloaded() ? why_out_of_reach(replay.info()) : "";
            if (!obstacle.empty()) {
                result = {Code::unsupported, "it cannot be varied from outside, as " + obstacle};
            } else if (prepared.borrows_layout && !share_build(tracks[run.track], replay)) {
                result = {Code::refused,
                          "it is another build than the recorded one, and has no debug information for the "
                          "type of its state"};
            } else {
                return replay;
            }
        }
    } catch (const formats::Error& error) {
        result = {Code::damaged, error.what()};
    }
    throw failure_of(tracks, run, result);
}

std::string replay_command_line(const Tracks& tracks, const GameRun& run, const detail::DiffOptions& rules) {
    std::string line = "forkpoint replay";
    std::vector<std::filesystem::path> files;
    for (const Track& each : tracks) {
        if (each.info().origin == detail::Origin::replay || std::ranges::count(files, each.source()) != 0) continue;
        files.push_back(each.source());
        const std::string file = formats::path_text(each.source());
        line += " " + formats::shell_word(file.starts_with('-') ? "./" + file : file);
    }
    const auto add = [&line](std::string_view flag, const std::string& value) {
        line += formats::shell_option(flag, value);
    };
    if (tracks.size() > 1) add("--track", tracks[run.track].name());
    add("--game", command_text(run.command));
    const auto& environment = tracks[run.track].info().environment;
    if (environment.contains(formats::frame_path_key)) add("--frame-path", environment.at(formats::frame_path_key));
    if (environment.contains(formats::state_path_key)) add("--state-path", environment.at(formats::state_path_key));
    if (environment.contains(formats::line_prefix_key)) add("--line-prefix", environment.at(formats::line_prefix_key));
    if (environment.contains(formats::layout_key) && !environment.contains(formats::state_type_key))
        add("--type", formats::read_layout_text(environment.at(formats::layout_key)).type);
    for (const formats::VariationMember& member : formats::variation_members()) {
        if (member.is_set(run.variation)) add(member.flag(), member.text(run.variation));
    }
    for (const std::string& path : rules.ignore) add("--ignore", path);
    for (const std::string& path : rules.unordered) add("--unordered", path);
    for (const std::string& key : rules.keys) add("--key", key);
    if (run.time_limit != Games{}.time_limit) add("--time-limit", std::to_string(run.time_limit.count()));
    return line;
}

}  // namespace forkpoint::analysis
