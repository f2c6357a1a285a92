#include "formats/codec/residuals.hpp"

#include <algorithm>
#include <array>

namespace forkpoint::formats::codec {
namespace {

/// No group takes more of either string, with room for a load at its end.
constexpr std::size_t most_group_bytes = group_rows * 9 + 16;

/// A residual of up to `low_bits` bits is of class 0, and each further bit makes a class. Where the group is sparse, 0
/// has a class of its own before these.
struct GroupCode {
    unsigned low_bits = 0;
    unsigned sparse = 0;
};

/// What follows the class: so many digits, below a top bit that goes without saying.
template <class Word>
struct ClassForm {
    Word mask = 0;
    Word top = 0;
    unsigned digits = 0;
};

template <class Word>
using ClassForms = std::array<ClassForm<Word>, 8 * sizeof(Word) + 2>;

/// Returns how many classes there are.
template <class Word>
unsigned make_forms(GroupCode code, ClassForms<Word>& forms) {
    unsigned count = 0;
    if (code.sparse) forms[count++] = {};
    forms[count++] = {(Word{1} << code.low_bits) - 1, 0, code.low_bits};
    for (unsigned digits = code.low_bits; digits < 8 * sizeof(Word); ++digits)
        forms[count++] = {(Word{1} << digits) - 1, Word{1} << digits, digits};
    return count;
}

/// `counts[w]` residuals have w bits.
GroupCode cheapest_code(std::span<const unsigned> counts, unsigned rows) {
    unsigned wider = rows;
    unsigned wider_bits = 0;
    for (unsigned width = 0; width < counts.size(); ++width) wider_bits += width * counts[width];
    GroupCode best;
    unsigned least = ~0U;
    for (unsigned low = 0; low + 1 < counts.size() && wider != 0; ++low) {
        wider -= counts[low];
        wider_bits -= low * counts[low];
        const unsigned plain = (rows - wider) * (low + 1) + 2 * wider_bits - wider * low;
        const unsigned sparse = plain + (rows - counts[0]) - counts[0] * low;
        if (std::min(plain, sparse) >= least) continue;
        least = std::min(plain, sparse);
        best = {low, sparse < plain ? 1U : 0U};
    }
    return best;
}

/// Appends to a string of bits that has room.
class BitWriter {
public:
    BitWriter(std::byte* bytes, std::size_t count)
        : at_(bytes + count / 8), used_(count % 8), held_(static_cast<std::uint64_t>(*at_) & ((1U << used_) - 1)) {}

    /// `value` has no more than `bits` bits.
    template <class Word>
    void put(Word value, unsigned bits) {
        if constexpr (sizeof(Word) > 4) {
            put(static_cast<std::uint32_t>(value), std::min(bits, 32U));
            put(static_cast<std::uint32_t>(value >> 32), bits - std::min(bits, 32U));
        } else {
            held_ |= std::uint64_t{value} << used_;
            store(at_, held_);
            used_ += bits;
            at_ += used_ / 8;
            held_ >>= used_ & ~7U;
            used_ %= 8;
        }
    }

    void put_class(unsigned zeros) {
        for (; zeros > 31; zeros -= 31) put(0U, 31);
        put(1U << zeros, zeros + 1);
    }

    std::size_t count(const std::byte* bytes) const { return static_cast<std::size_t>(at_ - bytes) * 8 + used_; }

private:
    std::byte* at_;
    unsigned used_;
    std::uint64_t held_;
};

template <class Word>
Word bits_at(const std::byte* bytes, std::size_t bit) {
    const std::uint64_t low = load<std::uint64_t>(bytes + bit / 8) >> bit % 8;
    if constexpr (sizeof(Word) == 4) return static_cast<Word>(low);
    return static_cast<Word>(low | static_cast<std::uint64_t>(bytes[bit / 8 + 8]) << 1 << (63 - bit % 8));
}

std::size_t take_padded(Reader& in, Bytes& copy) {
    const ByteView bytes = in.string();
    copy.resize(std::max(copy.size(), bytes.size() + most_group_bytes));
    std::fill_n(std::ranges::copy(bytes, copy.begin()).out, 16, std::byte{});
    return bytes.size() * 8;
}

}  // namespace

template <class Word>
void ResidualWriter::add(std::span<const Word> group) {
    std::array<std::uint8_t, group_rows> widths;
    std::array<unsigned, 8 * sizeof(Word) + 1> counts{};
    for (std::size_t i = 0; i < group.size(); ++i) {
        widths[i] = static_cast<std::uint8_t>(std::bit_width(group[i] | 1) - (group[i] == 0 ? 1 : 0));
        ++counts[widths[i]];
    }
    if (counts[0] == group.size()) return parameters_.push_back({});
    const GroupCode code = cheapest_code(counts, static_cast<unsigned>(group.size()));
    parameters_.push_back(static_cast<std::byte>(1 + 2 * code.low_bits + code.sparse));

    ClassForms<Word> forms;
    make_forms(code, forms);
    std::array<std::uint8_t, 8 * sizeof(Word) + 1> class_of{};
    for (unsigned width = 1; width < class_of.size(); ++width)
        class_of[width] = static_cast<std::uint8_t>(std::max(width, code.low_bits) - code.low_bits + code.sparse);
    for (Bits* bits : {&classes_, &digits_})
        bits->bytes.resize(std::max(bits->bytes.size(), bits->count / 8 + most_group_bytes));
    BitWriter classes(classes_.bytes.data(), classes_.count);
    BitWriter digits(digits_.bytes.data(), digits_.count);
    for (std::size_t i = 0; i < group.size(); ++i) {
        const unsigned its_class = class_of[widths[i]];
        classes.put_class(its_class);
        digits.put<Word>(group[i] & forms[its_class].mask, forms[its_class].digits);
    }
    classes_.count = classes.count(classes_.bytes.data());
    digits_.count = digits.count(digits_.bytes.data());
}

void ResidualWriter::finish(Bytes& out) {
    put_raw(out, parameters_);
    parameters_.clear();
    for (Bits* bits : {&classes_, &digits_}) {
        put_string(out, ByteView(bits->bytes).first((bits->count + 7) / 8));
        bits->count = 0;
    }
}

void ResidualReader::start(Reader& in, std::size_t rows) {
    parameters_ = in.raw((rows + group_rows - 1) / group_rows);
    class_bits_ = take_padded(in, classes_);
    digit_bits_ = take_padded(in, digits_);
    next_class_ = next_digit_ = 0;
}

template <class Word>
void ResidualReader::read(std::span<Word> group) {
    const auto parameter = static_cast<unsigned>(parameters_.front());
    parameters_ = parameters_.subspan(1);
    if (parameter == 0) return static_cast<void>(std::ranges::fill(group, 0));
    const GroupCode code{(parameter - 1) / 2, (parameter - 1) % 2};
    if (code.low_bits >= 8 * sizeof(Word)) malformed("a column's residuals are wider than its numbers");
    ClassForms<Word> forms;
    const unsigned classes = make_forms(code, forms);

    const std::byte* const digits = digits_.data();
    std::size_t digit = next_digit_;
    std::size_t start = next_class_;
    std::size_t base = start / 8 * 8;
    std::uint64_t ones = load<std::uint64_t>(&classes_[base / 8]) >> start % 8 << start % 8;
    for (Word& residual : group) {
        while (ones == 0) {
            base += 64;
            if (base >= class_bits_) malformed("a column ends too early");
            ones = load<std::uint64_t>(&classes_[base / 8]);
        }
        const std::size_t end = base + static_cast<unsigned>(std::countr_zero(ones));
        ones &= ones - 1;
        if (end - start >= classes) malformed("a column's residuals are wider than its numbers");
        const ClassForm<Word>& form = forms[end - start];
        start = end + 1;
        residual = (bits_at<Word>(digits, digit) & form.mask) | form.top;
        digit += form.digits;
    }
    if (digit > digit_bits_) malformed("a column ends too early");
    next_class_ = start;
    next_digit_ = digit;
}

template void ResidualWriter::add(std::span<const std::uint32_t>);
template void ResidualWriter::add(std::span<const std::uint64_t>);
template void ResidualReader::read(std::span<std::uint32_t>);
template void ResidualReader::read(std::span<std::uint64_t>);

}  // namespace forkpoint::formats::codec
