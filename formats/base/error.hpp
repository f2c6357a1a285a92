#pragma once

#include <forkpoint/status.hpp>
#include <functional>
#include <stdexcept>
#include <string_view>

namespace forkpoint::formats {

/// How `formats` and the analysis fail. The message names the file, the cause and the way out. The recorder turns
/// it into a Status, so it never reaches a game.
class Error : public std::runtime_error {
public:
    Error(Code code, const std::string& message) : std::runtime_error(message), code_(code) {}
    Code code() const { return code_; }
    Status status() const { return {code_, what()}; }

private:
    Code code_;
};

/// Hears what a long job is doing and how far it has come (0 to 1). Returns false to cancel. May be empty.
using Progress = std::function<bool(std::string_view activity, double done)>;

/// Reports progress, and throws Code::cancelled if the listener has had enough.
inline void report_progress(const Progress& progress, std::string_view activity, double done) {
    if (progress && !progress(activity, done)) throw Error(Code::cancelled, "cancelled");
}

}  // namespace forkpoint::formats
