#include <set>

#include "formats/base/path_text.hpp"
#include "recorder/c/arguments.hpp"
#include "recorder/hooks/recording_target.hpp"
#include "recorder/hooks/replay_target.hpp"

using forkpoint::ByteView;
using forkpoint::Code;
using forkpoint::Result;
using forkpoint::Status;
using forkpoint::detail::COptions;
using forkpoint::detail::HookTarget;
using forkpoint::detail::read_bytes;
using forkpoint::detail::read_options;

static_assert(FORKPOINT_TIMED_OUT == static_cast<int>(Code::timed_out) && FORKPOINT_IO == static_cast<int>(Code::io));
static_assert(FORKPOINT_STEP_ADOPT == static_cast<int>(forkpoint::HookAction::adopt));
static_assert(FORKPOINT_MAX_SLOTS == forkpoint::max_hook_slots);

struct forkpoint_recorder {
    /// Bindings pass strings that do not last, and the writer thread reads a site's file later.
    forkpoint::detail::RawSite site(const char* file, std::uint32_t line) {
        if (!file) return {};
        auto known = files.find(file);
        if (known == files.end()) known = files.emplace(file).first;
        return {known->c_str(), line};
    }

    std::set<std::string, std::less<>> files;
    std::string path;
    std::unique_ptr<HookTarget> target;
    /// The target again, if it is a replay.
    forkpoint::detail::ReplayTarget* replay = nullptr;
    forkpoint::detail::CTick arguments;

    // The step that a replay handed out last.
    forkpoint_step step{};
    forkpoint_tick tick{};
    forkpoint::Bytes inputs;
    std::vector<std::size_t> input_sizes;
};

namespace {

/// A plain array, so that reporting never allocates and still works while the process exits.
thread_local char last_error[1024];

forkpoint_result report(Code code, std::string_view message) {
    last_error[message.copy(last_error, sizeof last_error - 1)] = '\0';
    return static_cast<forkpoint_result>(code);
}

/// No exception may reach C.
template <class Call>
forkpoint_result attempt(const Call& call) {
    try {
        const Status status = call();
        return status ? FORKPOINT_OK : report(status.code(), status.message());
    } catch (const std::bad_alloc&) {
        return report(Code::limit, "the recorder ran out of memory");
    } catch (const std::exception& error) {
        return report(Code::invalid_argument, error.what());
    }
}

template <class Call>
forkpoint_result with_target(const forkpoint_recorder* recorder, const Call& call) {
    if (!recorder) return report(Code::invalid_argument, "the recorder is NULL: it failed to open, or is closed");
    return attempt([&] { return call(*recorder->target); });
}

template <class Call>
forkpoint_result with_replay(const forkpoint_recorder* recorder, const Call& call) {
    if (recorder && recorder->replay) return attempt([&] { return call(*recorder->replay); });
    return report(Code::invalid_argument, "this call needs what forkpoint_replay_open gave");
}

/// For a trace or an event.
template <class Add>
forkpoint_result add_named(forkpoint_recorder* recorder, Add add, const char* name, const void* data, size_t size,
                           const char* file, uint32_t line) {
    return with_target(recorder, [&](HookTarget& target) {
        if (!name) return target.fail({Code::invalid_argument, "the name is NULL"});
        const Result<ByteView> bytes = read_bytes(data, size, "the value");
        return bytes ? (target.*add)(name, nullptr, *bytes, recorder->site(file, line)) : target.fail(bytes.status());
    });
}

void hand_out(forkpoint_recorder& replay, const forkpoint::HookStep& step, std::span<const ByteView> inputs) {
    replay.inputs.clear();
    replay.input_sizes.clear();
    std::size_t common_size = inputs.empty() ? 0 : inputs.front().size();
    for (const ByteView input : inputs) {
        replay.inputs.insert(replay.inputs.end(), input.begin(), input.end());
        replay.input_sizes.push_back(input.size());
        if (input.size() != common_size) common_size = 0;
    }
    replay.tick = {sizeof replay.tick, replay.inputs.data(),      common_size,
                   inputs.size(),      replay.input_sizes.data(), step.shared.data(),
                   step.shared.size(), step.context.data(),       step.context.size()};
    replay.step = {
        static_cast<int>(step.action), step.slot, step.frame, &replay.tick, step.state.data(), step.state.size()};
}

}  // namespace

const char* forkpoint_version(void) {
    return forkpoint::version().data();  // A literal, so it ends with a zero.
}

const char* forkpoint_last_error(void) {
    return last_error;
}

forkpoint_result forkpoint_open(const char* path, const forkpoint_options* options, forkpoint_recorder** recorder) {
    if (!recorder) return report(Code::invalid_argument, "forkpoint_open needs a place for the recorder");
    *recorder = nullptr;
    if (!path || !*path) return report(Code::invalid_argument, "forkpoint_open needs a path");
    return attempt([&] {
        Result<COptions> read = read_options(options);
        if (!read) return read.status();
        const std::filesystem::path file = forkpoint::formats::path_from_text(path);
        if (forkpoint::formats::path_text(file) != path)
            return Status{Code::invalid_argument, "the path is not UTF-8; convert it from the code page of Windows"};
        auto opened = std::make_unique<forkpoint_recorder>();
        auto target = std::make_unique<forkpoint::detail::RecordingTarget>(
            file, read->options, std::move(read->form), nullptr,
            read->language.empty() ? "c" : "binding:" + read->language);
        opened->path = forkpoint::formats::path_text(target->path());
        opened->target = std::move(target);
        Status status = opened->target->status();
        if (status) *recorder = opened.release();
        return status;
    });
}

forkpoint_result forkpoint_close(forkpoint_recorder** recorder) {
    const std::unique_ptr<forkpoint_recorder> owned(recorder ? std::exchange(*recorder, nullptr) : nullptr);
    return with_target(owned.get(), [](HookTarget& target) { return target.close(); });
}

const char* forkpoint_path(const forkpoint_recorder* recorder) {
    return recorder ? recorder->path.c_str() : "";
}

forkpoint_result forkpoint_status(const forkpoint_recorder* recorder) {
    return with_target(recorder, [](HookTarget& target) { return target.status(); });
}

int64_t forkpoint_frame(const forkpoint_recorder* recorder) {
    return recorder ? recorder->target->frame() : -1;
}

forkpoint_result forkpoint_save(forkpoint_recorder* recorder, const void* token, const void* state, size_t size) {
    return with_target(recorder, [&](HookTarget& target) {
        // A state that is refused must not cost the token, or its load would end the recording.
        const Result<ByteView> bytes = read_bytes(state, size, "the state");
        const bool is_shown = bytes && (state || target.finds_the_state());
        const Status saved =
            target.save(forkpoint::SaveToken(token).value, is_shown ? std::optional(*bytes) : std::nullopt);
        return saved && !bytes ? target.fail(bytes.status()) : saved;
    });
}

forkpoint_result forkpoint_load(forkpoint_recorder* recorder, const void* token) {
    return with_target(recorder, [&](HookTarget& target) { return target.load(forkpoint::SaveToken(token).value); });
}

forkpoint_result forkpoint_advance(forkpoint_recorder* recorder, const forkpoint_tick* tick) {
    return with_target(recorder, [&](HookTarget& target) {
        forkpoint::detail::CTick& arguments = recorder->arguments;
        // The game runs its tick whatever we answer, and without its inputs nothing later can be trusted.
        if (Status read = arguments.read(tick); !read) return target.stop(std::move(read));
        return target.advance(arguments.inputs, arguments.shared, arguments.context);
    });
}

forkpoint_result forkpoint_observe(forkpoint_recorder* recorder, const void* state, size_t size) {
    return with_target(recorder, [&](HookTarget& target) {
        const Result<ByteView> bytes = read_bytes(state, size, "the state");
        return bytes ? target.observe(*bytes) : target.fail(bytes.status());
    });
}

forkpoint_result forkpoint_guard(forkpoint_recorder* recorder, const void* state, size_t size) {
    return with_target(recorder, [&](HookTarget& target) {
        const Result<ByteView> bytes = read_bytes(state, size, "the state");
        return bytes ? target.guard(*bytes) : target.fail(bytes.status());
    });
}

forkpoint_result forkpoint_checksum(forkpoint_recorder* recorder, uint64_t checksum) {
    return with_target(recorder, [&](HookTarget& target) { return target.checksum(checksum); });
}

forkpoint_result forkpoint_label(forkpoint_recorder* recorder, int64_t number) {
    return with_target(recorder, [&](HookTarget& target) { return target.label(number); });
}

forkpoint_result forkpoint_confirm(forkpoint_recorder* recorder, int64_t frame) {
    return with_target(recorder, [&](HookTarget& target) { return target.confirm(frame); });
}

forkpoint_result forkpoint_alarm(forkpoint_recorder* recorder, int64_t frame) {
    return with_target(recorder, [&](HookTarget& target) { return target.alarm(frame); });
}

forkpoint_result forkpoint_flush(forkpoint_recorder* recorder, uint32_t timeout_ms) {
    return with_target(recorder,
                       [&](HookTarget& target) { return target.flush(std::chrono::milliseconds(timeout_ms)); });
}

forkpoint_result forkpoint_trace(forkpoint_recorder* recorder, const char* name, const void* value, size_t size,
                                 const char* file, uint32_t line) {
    return add_named(recorder, &HookTarget::trace, name, value, size, file, line);
}

forkpoint_result forkpoint_event(forkpoint_recorder* recorder, const char* type, const void* data, size_t size,
                                 const char* file, uint32_t line) {
    return add_named(recorder, &HookTarget::event, type, data, size, file, line);
}

forkpoint_result forkpoint_draw(forkpoint_recorder* recorder, uint64_t value, uint64_t bound, const char* file,
                                uint32_t line) {
    return with_target(recorder,
                       [&](HookTarget& target) { return target.draw(value, bound, recorder->site(file, line)); });
}

forkpoint_recorder* forkpoint_replay_open(int argc, char* const* argv) {
    forkpoint_recorder* replay = nullptr;
    attempt([&] {
        auto target = std::make_unique<forkpoint::detail::ReplayTarget>(argv ? argc : 0, argv);
        if (!target->requested()) return Status();
        replay = new forkpoint_recorder{.replay = target.get()};
        replay->target = std::move(target);
        return replay->target->status();
    });
    return replay;
}

const char* forkpoint_replay_option(const forkpoint_recorder* replay, const char* name) {
    const char* value = nullptr;
    with_replay(replay, [&](const auto& target) {
        const auto& options = target.track().setup.options;
        if (const auto found = name ? options.find(name) : options.end(); found != options.end()) {
            value = found->second.c_str();
        }
        return Status();
    });
    return value;
}

int forkpoint_replay_is_local(const forkpoint_recorder* replay, uint32_t player) {
    return replay && replay->replay && std::ranges::count(replay->replay->track().local_players, player) != 0;
}

forkpoint_result forkpoint_replay_begin(forkpoint_recorder* replay, const forkpoint_options* options) {
    return with_replay(replay, [&](auto& target) {
        Result<COptions> read = read_options(options);
        return read ? target.begin(read->options, std::move(read->form), nullptr) : target.stop(read.status());
    });
}

const forkpoint_step* forkpoint_replay_next(forkpoint_recorder* replay) {
    const forkpoint_step* next = nullptr;
    with_replay(replay, [&](auto& target) {
        forkpoint::HookStep step;
        std::span<const ByteView> inputs;
        if (!target.next(step, inputs)) return target.status();
        hand_out(*replay, step, inputs);
        next = &replay->step;
        return Status();
    });
    return next;
}

void forkpoint_replay_refuse(forkpoint_recorder* replay, const char* reason) {
    with_replay(replay, [&](auto& target) {
        return target.stop({Code::refused, reason ? reason : "no reason given"});
    });
}
