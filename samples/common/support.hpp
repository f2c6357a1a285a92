#pragma once

// What the samples' main functions share. A sample may throw: its main() turns that into a message.

#include <forkpoint/recorder.hpp>
#include <forkpoint/setup.hpp>
#include <functional>
#include <list>

namespace samples {

/// Decimal, or hex after "0x".
std::optional<std::uint64_t> parse_number(std::string_view text);

/// A number from a recording's options; absent if the option is. Throws if it is no number.
std::optional<std::uint64_t> number_option(const forkpoint::Setup& setup, const std::string& name);

/// Throws the status's sentence unless it is a success.
void require(const forkpoint::Status& status);

/// Runs a main function. An exception becomes one line on stderr and exit code 2.
int run_program(std::string_view name, const std::function<int()>& body);

/// Where a sample records to. With no folder it does not.
struct Output {
    std::filesystem::path folder;
    bool force = false;
    bool light = false;

    /// FOLDER/PEER.fprec. Throws if that exists and may not be replaced.
    std::filesystem::path file_of(const std::string& peer) const;
    /// Those of A and B, or none if there is no folder.
    std::vector<std::filesystem::path> duel_files() const;
    /// For a run that is not in real time.
    forkpoint::RecorderOptions offline() const;
};

/// Records peers A and B.
class DuelRecording {
public:
    DuelRecording(forkpoint::SessionBase& a, forkpoint::SessionBase& b, const Output& output);
    /// Finishes the files. Throws if they could not be written.
    void close();

private:
    std::list<forkpoint::Recorder> recorders_;
};

}  // namespace samples
