#pragma once

// One checksum has many spellings: signed or unsigned, a number or a string, decimal or hex. Two of them are
// ambiguous by themselves: "1234", and -1, which is all ones in 32 bits or in 64.

#include <span>

#include "formats/jsonl/syntax.hpp"
#include "formats/recording/track.hpp"

namespace forkpoint::formats::jsonl {

struct ChecksumReading {
    /// Whether a string of nothing but digits is decimal, or hex.
    bool decimal = false;
    /// Whether a negative checksum has 32 bits, or 64.
    bool narrow = false;
};

/// Only equality matters, so whatever does not fit 64 bits, such as a SHA-256, is hashed down to them.
std::uint64_t read_checksum(const Json& value, ChecksumReading reading);

/// What the checksums of one log tell of their spelling.
class ChecksumSpelling {
public:
    void add(Frame frame, const Json& value);

    /// `wanted`, as far as the log does not rule it out.
    ChecksumReading allowed(ChecksumReading wanted) const;
    /// Whether the choice of a reading changes any checksum.
    bool ambiguous() const;
    /// How many of the ambiguous checksums equal those of the tracks, if they are read so.
    std::size_t agreements(ChecksumReading wanted, std::span<const Track* const> tracks) const;

private:
    struct Sample {
        Frame frame = 0;
        /// By decimal * 2 + narrow.
        std::uint64_t readings[4]{};
    };

    std::vector<Sample> digit_strings_;
    std::vector<Sample> negatives_;
    bool has_hex_ = false;
    /// Whether a checksum needs more than 32 bits, if digits are hex and if they are decimal.
    bool wide_[2]{};
};

/// The one reading for all these logs: decimal and 32 bits, unless another agrees better with `tracks`, whose
/// checksums are beyond doubt. Logs that spell alike must be read alike, or "10" could equal "16".
ChecksumReading common_reading(std::span<const ChecksumSpelling* const> logs, std::span<const Track* const> tracks);

}  // namespace forkpoint::formats::jsonl
