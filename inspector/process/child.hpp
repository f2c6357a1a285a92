#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace forkpoint::process {

enum class Streams : std::uint8_t {
    merged,    ///< No input; stdout and stderr both go to Child::out().
    apart,     ///< No input; stderr goes to Child::err().
    terminal,  ///< It shares our streams and our process group, as a debugger must.
};

struct ChildOptions {
    Streams streams = Streams::merged;
    /// Where it starts, if not in our working folder.
    std::string folder;
    /// Set on top of our own environment.
    std::map<std::string, std::string> variables;
};

struct Exit {
    int code = 0;
    /// Not 0 if a signal ended it. On Windows, the code of the exception that did, which is negative.
    int signal = 0;
};

/// How many cores this process may run on. At least 1.
unsigned usable_cores();

/// A running program. Unless it has the terminal, whatever it starts is killed when it ends, when this object is
/// destroyed, and when our own process dies. It is for one thread, and needs no event loop.
class Child {
public:
    /// Starts `command[0]`, which is looked up in PATH if it has no slash. The words reach it byte for byte.
    explicit Child(const std::vector<std::string>& command, const ChildOptions& options = {});
    /// Kills it, and waits until it is gone.
    ~Child();
    Child(const Child&) = delete;
    Child& operator=(const Child&) = delete;

    /// Why it did not start. Empty if it did.
    const std::string& start_error() const;
    /// As of the last wait.
    bool running() const;
    const std::optional<Exit>& exit() const;
    /// What the waits have read so far. The caller may cut it.
    std::string& out();
    std::string& err();

    /// Returns with the next piece of output, at the program's end, or after `patience`.
    void wait_for_news(std::chrono::milliseconds patience);
    /// Whether it has ended within `patience`.
    bool wait_for_exit(std::chrono::milliseconds patience);
    /// To the program alone. Windows has no signals, so there any of them kills it.
    void send_signal(int number);
    void kill();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace forkpoint::process
