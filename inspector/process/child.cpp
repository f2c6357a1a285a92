#include "inspector/process/child.hpp"

#include <uv.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <span>
#include <thread>

#include "inspector/process/family.hpp"

#if defined(__linux__)
#include <sched.h>

#include "inspector/process/keeper.hpp"
#endif

namespace forkpoint::process {
namespace {

using Stdio = std::array<uv_stdio_container_t, 3>;

uv_stdio_container_t inherited(uv_file file) {
    return {.flags = UV_INHERIT_FD, .data = {.fd = file}};
}

void close_file(uv_file file) {
    if (file < 0) return;
    uv_fs_t request;
    uv_fs_close(nullptr, &request, file, nullptr);
    uv_fs_req_cleanup(&request);
}

std::vector<char*> c_strings(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    return pointers;
}

std::vector<std::string> environment_with(std::map<std::string, std::string> variables) {
    uv_env_item_t* items = nullptr;
    int count = 0;
    uv_os_environ(&items, &count);
    for (const uv_env_item_t& item : std::span(items, static_cast<std::size_t>(count))) {
        variables.try_emplace(item.name, item.value);
    }
    uv_os_free_environ(items, count);
    std::vector<std::string> entries;
    entries.reserve(variables.size());
    for (const auto& [name, value] : variables) entries.emplace_back(name).append("=").append(value);
    return entries;
}

}  // namespace

/// One output stream. It is a real pipe, because a program cannot open libuv's default, a socket, as /dev/stdout.
struct Capture {
    uv_pipe_t pipe{};
    uv_file write_end = -1;
    bool is_open = false;
    std::string text;
    std::array<char, 1 << 16> buffer{};

    int open(uv_loop_t& loop) {
        std::array<uv_file, 2> ends{};
        if (const int error = uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0)) return error;
        write_end = ends[1];
        uv_pipe_init(&loop, &pipe, 0);
        pipe.data = this;
        if (const int error = uv_pipe_open(&pipe, ends[0])) return error;
        is_open = true;
        return uv_read_start(reinterpret_cast<uv_stream_t*>(&pipe), lend_buffer, take);
    }

    static void lend_buffer(uv_handle_t* handle, std::size_t /*wanted*/, uv_buf_t* lent) {
        auto& space = static_cast<Capture*>(handle->data)->buffer;
        *lent = uv_buf_init(space.data(), static_cast<unsigned>(space.size()));
    }

    static void take(uv_stream_t* stream, ssize_t size, const uv_buf_t* lent) {
        Capture& self = *static_cast<Capture*>(stream->data);
        self.is_open = size >= 0;
        if (size < 0) uv_read_stop(stream);
        if (size > 0) self.text.append(lent->base, static_cast<std::size_t>(size));
    }
};

/// A process on a loop, which reaps it.
struct Spawned {
    uv_process_t handle{};
    bool running = false;
    std::optional<Exit> exit;
    std::optional<Family> family;

    int start(uv_loop_t& loop, std::vector<std::string> command, Stdio stdio, const ChildOptions& options) {
        std::vector<char*> arguments = c_strings(command);
        std::vector<std::string> environment = environment_with(options.variables);
        std::vector<char*> variables = c_strings(environment);
        const char* folder = options.folder.empty() ? nullptr : options.folder.c_str();
#if defined(__linux__)
        if (options.streams != Streams::terminal) {
            return start_kept(loop, {arguments.data(), variables.data(), folder, stdio[1].data.fd, stdio[2].data.fd});
        }
#endif
        uv_process_options_t how{};
        how.exit_cb = on_exit;
        how.file = arguments.front();
        how.args = arguments.data();
        how.env = variables.data();
        how.cwd = folder;
        how.stdio_count = static_cast<int>(stdio.size());
        how.stdio = stdio.data();
        const bool is_apart = options.streams != Streams::terminal;
        if (is_apart && Family::needs_process_group()) how.flags = UV_PROCESS_DETACHED;
        const int error = uv_spawn(&loop, &handle, &how);
        handle.data = this;
        running = error == 0;
        if (running && is_apart) family.emplace(handle.pid);
        return error;
    }

#if defined(__linux__)
    std::optional<Keeper> keeper;
    uv_poll_t keepers_line{};

    int start_kept(uv_loop_t& loop, const Keeper::Program& program) {
        if (const int error = keeper.emplace().start(program)) return uv_translate_sys_error(error);
        if (const int error = uv_poll_init(&loop, &keepers_line, keeper->line())) return error;
        keepers_line.data = this;
        running = true;
        return uv_poll_start(&keepers_line, UV_READABLE, [](uv_poll_t* line, int /*status*/, int /*events*/) {
            Spawned& self = *static_cast<Spawned*>(line->data);
            uv_poll_stop(line);
            self.running = false;
            self.exit = self.keeper->take_exit();
        });
    }
#endif

    void send_signal(int number) {
#if defined(__linux__)
        if (running && keeper) return keeper->send_signal(number);
#endif
        if (running) uv_process_kill(&handle, number);
    }

    static void on_exit(uv_process_t* ended, std::int64_t code, int signal) {
        Spawned& self = *static_cast<Spawned*>(ended->data);
        self.running = false;
        // Windows ends a program that crashes with the code of the exception, and all of those are this high.
        const bool is_exception = code >= 0x8000'0000 && code < 0xFFFF'0000;
        self.exit = Exit{static_cast<int>(code), is_exception ? static_cast<int>(code) : signal};
    }
};

class Child::Impl {
public:
    Impl(const std::vector<std::string>& command, const ChildOptions& options) {
        int error = uv_loop_init(&loop_);
        has_loop_ = error == 0;
        if (has_loop_) error = start(command, options);
        close_file(out.write_end);
        close_file(err.write_end);
        if (error != 0) start_error = error == -ENOEXEC ? "it is no program for this machine" : uv_strerror(error);
    }

    ~Impl() {
        if (!has_loop_) return;
        program.family.reset();
        program.send_signal(SIGKILL);
        while (program.running) uv_run(&loop_, UV_RUN_ONCE);
        const auto close = [](uv_handle_t* handle, void*) {
            if (!uv_is_closing(handle)) uv_close(handle, nullptr);
        };
        uv_walk(&loop_, close, nullptr);
        uv_run(&loop_, UV_RUN_DEFAULT);
        uv_loop_close(&loop_);
    }

    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    void wait(std::chrono::milliseconds patience) {
        if (!program.running) return;
        uv_update_time(&loop_);
        // A timer that is due at once fires before the poll, which would then block without the stop.
        const auto stop = [](uv_timer_t* timer) { uv_stop(timer->loop); };
        uv_timer_start(&timer_, stop, static_cast<std::uint64_t>(std::max<std::int64_t>(patience.count(), 0)), 0);
        uv_run(&loop_, UV_RUN_ONCE);
        uv_timer_stop(&timer_);
        if (program.running) return;
        program.family.reset();
        uv_run(&loop_, UV_RUN_NOWAIT);  // For what is still in the pipes.
#if defined(_WIN32)
        // Windows may tell of that after the exit. With the family gone, the pipes end.
        constexpr std::uint64_t longest_wait_ms = 2000;
        uv_timer_start(&timer_, stop, longest_wait_ms, 0);
        while ((out.is_open || err.is_open) && uv_timer_get_due_in(&timer_) > 0) uv_run(&loop_, UV_RUN_ONCE);
        uv_timer_stop(&timer_);
#endif
    }

    std::string start_error;
    Spawned program;
    Capture out;
    Capture err;

private:
    int start(const std::vector<std::string>& command, const ChildOptions& options) {
        uv_timer_init(&loop_, &timer_);
        if (command.empty()) return UV_EINVAL;
        if (options.streams == Streams::terminal) {
            return program.start(loop_, command, {inherited(0), inherited(1), inherited(2)}, options);
        }
        const bool apart = options.streams == Streams::apart;
        if (const int error = out.open(loop_)) return error;
        if (const int error = apart ? err.open(loop_) : 0) return error;
        const Stdio stdio{uv_stdio_container_t{}, inherited(out.write_end), inherited((apart ? err : out).write_end)};
        return program.start(loop_, command, stdio, options);
    }

    uv_loop_t loop_{};
    bool has_loop_ = false;
    uv_timer_t timer_{};
};

unsigned usable_cores() {
#if defined(__linux__)
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) return static_cast<unsigned>(CPU_COUNT(&cores));
#endif
    return std::max(std::thread::hardware_concurrency(), 1U);
}

Child::Child(const std::vector<std::string>& command, const ChildOptions& options)
    : impl_(std::make_unique<Impl>(command, options)) {}

Child::~Child() = default;

const std::string& Child::start_error() const {
    return impl_->start_error;
}

bool Child::running() const {
    return impl_->program.running;
}

const std::optional<Exit>& Child::exit() const {
    return impl_->program.exit;
}

std::string& Child::out() {
    return impl_->out.text;
}

std::string& Child::err() {
    return impl_->err.text;
}

void Child::wait_for_news(std::chrono::milliseconds patience) {
    impl_->wait(patience);
}

bool Child::wait_for_exit(std::chrono::milliseconds patience) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point deadline = Clock::now() + patience;
    do {
        impl_->wait(std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now()));
    } while (running() && Clock::now() < deadline);
    return !running();
}

void Child::send_signal(int number) {
    impl_->program.send_signal(number);
}

void Child::kill() {
    send_signal(SIGKILL);
}

}  // namespace forkpoint::process
