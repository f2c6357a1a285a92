#pragma once

#include <forkpoint/detail/hash.hpp>
#include <stdexcept>

namespace forkpoint::test {

/// A parser of untrusted bytes, for libFuzzer and for the ordinary tests.
struct FuzzTarget {
    /// Returns whether the parser accepted the input. Throws std::logic_error if it broke a promise.
    bool (*run)(ByteView input);
    /// Inputs that it accepts.
    std::vector<Bytes> (*seeds)();
};

/// The four codecs. The first byte picks one, and the second is the number of entries.
extern const FuzzTarget blocks_target;
/// The search for rows in a damaged file.
extern const FuzzTarget pages_target;
/// What a crash leaves beside a recording.
extern const FuzzTarget queue_target;
extern const FuzzTarget schema_target;
/// A schema and two states, each ended by the separator: views, the diff, typed decoding and the state encoder.
extern const FuzzTarget state_target;
/// The members that a layout leaves out.
extern const FuzzTarget unmapped_target;
/// A list of paths in one text.
extern const FuzzTarget paths_target;
/// A recording whose rows a forger has changed and given right checksums. The input lists the changes.
extern const FuzzTarget rows_target;
/// A log in JSON Lines, or a state dump: import, and the way back through export.
extern const FuzzTarget lines_target;
/// Two text logs or tables: how they are read, compared and reported.
extern const FuzzTarget text_target;
extern const FuzzTarget project_target;
extern const FuzzTarget job_target;
/// The layout that a job hands to a game.
extern const FuzzTarget layout_target;
/// The files in the cache of `triage`.
extern const FuzzTarget triage_target;
extern const FuzzTarget archive_target;
/// The build id in a program for Windows.
extern const FuzzTarget image_target;
extern const FuzzTarget network_target;
/// A WebTorrent tracker's messages, sealed notes and SDP.
extern const FuzzTarget webrtc_target;

inline void require_promise(bool kept, const char* promise) {
    if (!kept) throw std::logic_error(promise);
}

inline Bytes owned(std::string_view text) {
    const ByteView bytes = detail::bytes_of(text);
    return {bytes.begin(), bytes.end()};
}

}  // namespace forkpoint::test
