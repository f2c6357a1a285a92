#include "formats/jsonl/checksum.hpp"

#include <bit>
#include <charconv>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>

#include "formats/json/number.hpp"

namespace forkpoint::formats::jsonl {
namespace {

constexpr std::size_t most_checksum_samples = 64;

struct SpelledChecksum {
    Whole whole;
    /// Whether it has a prefix or a letter that only hex has.
    bool hex = false;

    bool fits_32_bits() const { return whole.negative ? ~whole.bits <= INT32_MAX : whole.bits <= UINT32_MAX; }
};

std::optional<Whole> signed_whole(std::string_view digits, int base, bool negative) {
    std::uint64_t magnitude = 0;
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), magnitude, base);
    if (error != std::errc() || end != digits.data() + digits.size()) return {};
    if (!negative || magnitude == 0) return Whole{magnitude, false};
    return magnitude <= std::uint64_t{1} << 63 ? std::optional(Whole{0 - magnitude, true}) : std::nullopt;
}

SpelledChecksum checksum_in_text(std::string_view text, bool decimal) {
    std::string_view digits = text;
    const bool negative = digits.starts_with('-');
    if (negative) digits.remove_prefix(1);
    const bool prefixed = digits.starts_with("0x") || digits.starts_with("0X");
    if (prefixed) digits.remove_prefix(2);
    if (digits.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos) {
        const std::optional<json::Number> number = json::read_number(text);
        const double* real = number ? std::get_if<double>(&*number) : nullptr;
        if (real == nullptr) return {{detail::hash_bytes(detail::bytes_of(text))}};
        return {whole_of(*real).value_or(Whole{std::bit_cast<std::uint64_t>(*real)})};
    }
    const bool hex = prefixed || digits.find_first_not_of("0123456789") != std::string_view::npos;
    const bool base_ten = !hex && (decimal || digits.size() > 16);
    if (const auto whole = signed_whole(digits, base_ten ? 10 : 16, negative)) return {*whole, hex};
    std::string digest = negative ? "-" : "";
    for (const char digit : digits) digest += static_cast<char>(digit | 0x20);
    return {{detail::hash_bytes(detail::bytes_of(digest))}, hex};
}

SpelledChecksum spelled_checksum(const Json& value, bool decimal) {
    if (const auto whole = whole_of(value)) return {*whole};
    if (value.is_number()) return {{std::bit_cast<std::uint64_t>(value.get<double>())}};
    if (!value.is_string()) fail("\"checksum\" must be a string or a number, not " + quote(value));
    return checksum_in_text(value.get_ref<const std::string&>(), decimal);
}

std::uint64_t bits_of_checksum(const SpelledChecksum& checksum, bool narrow) {
    return narrow && checksum.fits_32_bits() ? checksum.whole.bits & UINT32_MAX : checksum.whole.bits;
}

}  // namespace

std::uint64_t read_checksum(const Json& value, ChecksumReading reading) {
    return bits_of_checksum(spelled_checksum(value, reading.decimal), reading.narrow);
}

void ChecksumSpelling::add(Frame frame, const Json& value) {
    const SpelledChecksum hex = spelled_checksum(value, false);
    const SpelledChecksum decimal = spelled_checksum(value, true);
    has_hex_ = has_hex_ || hex.hex;
    wide_[0] = wide_[0] || !hex.fits_32_bits();
    wide_[1] = wide_[1] || !decimal.fits_32_bits();
    const Sample sample{frame,
                        {bits_of_checksum(hex, false), bits_of_checksum(hex, true), bits_of_checksum(decimal, false),
                         bits_of_checksum(decimal, true)}};
    if (hex.whole.bits != decimal.whole.bits && digit_strings_.size() < most_checksum_samples) {
        digit_strings_.push_back(sample);
    }
    if (decimal.whole.negative && negatives_.size() < most_checksum_samples) negatives_.push_back(sample);
}

ChecksumReading ChecksumSpelling::allowed(ChecksumReading wanted) const {
    const bool decimal = wanted.decimal && !has_hex_;
    return {decimal, wanted.narrow && !wide_[decimal ? 1 : 0]};
}

bool ChecksumSpelling::ambiguous() const {
    const ChecksumReading most = allowed({true, true});
    return (most.decimal && !digit_strings_.empty()) || (most.narrow && !negatives_.empty());
}

std::size_t ChecksumSpelling::agreements(ChecksumReading wanted, std::span<const Track* const> tracks) const {
    const ChecksumReading reading = allowed(wanted);
    std::size_t count = 0;
    for (const Track* track : tracks) {
        for (const std::vector<Sample>* samples : {&digit_strings_, &negatives_}) {
            for (const Sample& sample : *samples) {
                const std::uint64_t own = sample.readings[(reading.decimal ? 2 : 0) + (reading.narrow ? 1 : 0)];
                const std::vector<detail::FrameHead> heads = track->heads({sample.frame, sample.frame});
                if (!heads.empty() && heads.front().checksum == own) ++count;
            }
        }
    }
    return count;
}

ChecksumReading common_reading(std::span<const ChecksumSpelling* const> logs, std::span<const Track* const> tracks) {
    ChecksumReading best{true, true};
    std::size_t most = 0;
    for (const ChecksumReading reading : {ChecksumReading{true, true}, {true, false}, {false, true}, {false, false}}) {
        std::size_t count = 0;
        for (const ChecksumSpelling* log : logs) count += log->agreements(reading, tracks);
        if (count > most) best = reading;
        most = std::max(most, count);
    }
    return best;
}

}  // namespace forkpoint::formats::jsonl
