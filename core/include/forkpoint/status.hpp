#pragma once

#include <optional>
#include <string>
#include <utility>

#pragma push_macro("Status")  // Xlib defines it as `int`.
#undef Status

namespace forkpoint {

/// Why a call failed. Later versions may add codes; numbers never change.
enum class Code {
    ok = 0,
    invalid_argument = 1,  ///< The call can never succeed with these arguments.
    out_of_order = 2,      ///< The call came too early or too late.
    stalled = 3,           ///< The session waits for remote input. Try again later.
    not_found = 4,
    already_exists = 5,
    io = 6,           ///< The disk or the network failed.
    unsupported = 7,  ///< Another format, or a newer version of ours.
    damaged = 8,      ///< Malformed bytes or a wrong checksum.
    limit = 9,        ///< A documented limit was exceeded.
    refused = 10,     ///< The other side said no.
    timed_out = 11,
    cancelled = 12,
    desync = 13,  ///< A sync test found a fault.
};

/// Success, or a code with a sentence that names the cause.
class [[nodiscard]] Status {
public:
    Status() = default;
    Status(Code code, std::string message) : code_(code), message_(std::move(message)) {}

    bool ok() const { return code_ == Code::ok; }
    explicit operator bool() const { return ok(); }
    Code code() const { return code_; }
    /// Empty on success.
    const std::string& message() const { return message_; }

private:
    Code code_ = Code::ok;
    std::string message_;
};

/// A value, or the Status that says why there is none. Check it before taking the value.
template <class T>
class [[nodiscard]] Result {
public:
    Result(T value) : value_(std::move(value)) {}
    Result(Status failure) : status_(std::move(failure)) {}

    bool ok() const { return value_.has_value(); }
    explicit operator bool() const { return ok(); }
    const Status& status() const { return status_; }
    T& operator*() { return *value_; }
    const T& operator*() const { return *value_; }
    T* operator->() { return &*value_; }
    const T* operator->() const { return &*value_; }

private:
    std::optional<T> value_;
    Status status_;
};

}  // namespace forkpoint

#pragma pop_macro("Status")
