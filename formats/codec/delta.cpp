#include "formats/codec/delta.hpp"

#include <algorithm>

namespace forkpoint::formats::codec {
namespace {

/// What a delta's corrections are applied to.
enum Prediction : std::uint8_t { predict_same, predict_motion, predict_nothing };

constexpr std::size_t padding_bytes = 32;
constexpr std::size_t correction_bytes = 4;
/// Both predictions are tried this often, and the better one is kept until the next trial.
constexpr std::size_t trial_interval = 32;
/// Fewer elements than this gain nothing from being stored by column.
constexpr std::size_t fewest_rows = 8;
constexpr std::size_t most_moves = std::size_t{1} << 21;

void pad(Bytes& buffer, std::size_t size) {
    buffer.resize(size + padding_bytes);
    std::fill_n(&buffer[size], padding_bytes, std::byte{});
}

/// Appends a table of `rows` rows column by column. Doing so again with the number of columns undoes it.
void put_transposed(Bytes& out, ByteView table, std::size_t rows) {
    if (rows <= 1 || rows == table.size()) return put_raw(out, table);
    const std::size_t columns = table.size() / rows;
    out.resize(out.size() + table.size());
    std::byte* to = &out[out.size() - table.size()];
    for (std::size_t column = 0; column < columns; ++column) {
        for (std::size_t row = 0; row < rows; ++row) *to++ = table[row * columns + column];
    }
}

/// The first place from `at` on where two padded buffers differ, or `size` or more.
std::size_t next_difference(const std::byte* a, const std::byte* b, std::size_t at, std::size_t size) {
    const auto bits = [&](std::size_t offset) {
        return load<std::uint64_t>(a + offset) ^ load<std::uint64_t>(b + offset);
    };
    while (at < size && (bits(at) | bits(at + 8) | bits(at + 16) | bits(at + 24)) == 0) at += 32;
    if (at >= size) return at;
    while (bits(at) == 0) at += 8;
    return at + std::countr_zero(bits(at)) / 8;
}

/// What turns `predicted` into `actual`. It stops early once that is longer than the value itself.
void find_corrections(const Bytes& predicted, const Bytes& actual, std::size_t size, Bytes& out) {
    out.clear();
    for (std::size_t done = 0; out.size() <= size + correction_bytes;) {
        const std::size_t at = next_difference(predicted.data(), actual.data(), done, size);
        if (at >= size) break;
        const auto change =
            static_cast<std::int32_t>(load<std::uint32_t>(&actual[at]) - load<std::uint32_t>(&predicted[at]));
        put_number(out, at - done + 1);
        put_difference(out, static_cast<std::uint64_t>(std::int64_t{change}));
        done = at + correction_bytes;
    }
    put_number(out, 0);
}

}  // namespace

void History::rearrange(const std::vector<Move>& moves, ByteView fresh) {
    size_ = 0;
    for (const Move& move : moves) size_ += move.size;
    for (Bytes* value : {&last_, &older_}) {
        pad(spare_, size_);
        std::byte* to = spare_.data();
        for (const Move& move : moves) {
            to = std::copy_n((move.fresh ? fresh.data() : value->data()) + move.offset, move.size, to);
        }
        value->swap(spare_);
    }
}

// Twice the last value less the older one, as if each were one long integer. That is linear in every field, so it
// continues the steady motion of fields of any width at any offset, with no need to know where they are. A carry
// goes into the next word and no further, so that one change of sign cannot ripple through a run of zeros.
void History::extrapolate() {
    const std::byte* last = last_.data();
    std::byte* older = older_.data();
    std::uint64_t carry = 0;
    const auto word = [&](std::size_t at) {
        const auto now = load<std::uint64_t>(last + at);
        const auto then = load<std::uint64_t>(older + at);
        const std::uint64_t next = now + (now - then);
        store(older + at, next + carry);
        carry = std::uint64_t{next < now} - std::uint64_t{now < then};
    };
    for (std::size_t at = 0, size = size_; at < size; at += 32) {
        word(at);
        word(at + 8);
        word(at + 16);
        word(at + 24);
    }
    pad(older_, size_);
}

void History::decode(Reader& in) {
    decode_moves(in);
    const std::uint64_t prediction = in.number(predict_nothing);
    if (prediction == predict_motion) {
        extrapolate();
    } else {
        const ByteView value = prediction == predict_same ? last() : in.raw(size_);
        std::copy(value.begin(), value.end(), older_.begin());
    }
    last_.swap(older_);
    if (prediction != predict_nothing) decode_corrections(in);
}

void History::decode_moves(Reader& in) {
    const std::uint64_t count = in.number(most_moves);
    if (count == 0 && !last_.empty()) return;
    std::vector<Move> moves;
    Bytes fresh;
    std::size_t size = 0;
    std::uint64_t source = 0;
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint64_t header = in.number();
        const std::uint64_t length = header / 2;
        if (length > detail::max_state_bytes - size) malformed("a state is larger than the format's limit");
        size += length;
        if (header & 1) {
            const std::uint64_t stride = in.number();
            if (stride == 0 || length % stride != 0) malformed("a state's elements do not fill their table");
            moves.push_back({true, fresh.size(), length});
            if (length != 0) put_transposed(fresh, in.raw(length), stride);
        } else {
            source += in.difference();
            if (source > size_ || length > size_ - source) malformed("a state copies bytes that are not there");
            moves.push_back({false, source, length});
            source += length;
        }
    }
    rearrange(moves, fresh);
}

void History::decode_corrections(Reader& in) {
    std::size_t at = 0;
    while (const std::uint64_t skip = in.number(size_)) {
        at += skip - 1;
        if (at >= size_) malformed("a correction lies outside its state");
        store(&last_[at], static_cast<std::uint32_t>(load<std::uint32_t>(&last_[at]) + in.difference()));
        at += correction_bytes;
    }
    pad(last_, size_);
}

void DeltaEncoder::encode(ByteView value, Bytes& out) {
    const std::size_t start = out.size();
    cut_into_pieces(schema_.get(), value, pieces_);
    encode_moves(match_pieces({history_.last(), last_pieces_}, {value, pieces_}), value, out);
    encode_changes(value, out);
    if (out.size() - start > largest_delta(value.size())) {
        out.resize(start);
        encode_moves({{true, 0, value.size()}}, value, out);
        put_number(out, predict_same);
        put_number(out, 0);
    }
    pieces_.swap(last_pieces_);
    ++count_;
}

void DeltaEncoder::encode_moves(const std::vector<Move>& moves, ByteView value, Bytes& out) {
    if (moves.size() == 1 && !moves[0].fresh && moves[0].size == history_.size_) return put_number(out, 0);
    if (moves.empty()) return encode_moves({{true, 0, 0}}, value, out);
    put_number(out, moves.size());
    std::size_t source = 0;
    for (const Move& move : moves) {
        put_number(out, move.size * 2 + (move.fresh ? 1 : 0));
        if (move.fresh) {
            const std::size_t stride = move.size / move.stride >= fewest_rows ? move.stride : 1;
            put_number(out, stride);
            put_transposed(out, value.subspan(move.offset, move.size), move.size / stride);
        } else {
            put_difference(out, std::uint64_t{move.offset} - source);
            source = move.offset + move.size;
        }
    }
    history_.rearrange(moves, value);
}

void DeltaEncoder::encode_changes(ByteView value, Bytes& out) {
    Bytes& actual = history_.spare_;
    pad(actual, value.size());
    std::copy(value.begin(), value.end(), actual.begin());

    // Motion first shows in the third value.
    const bool trial = count_ % trial_interval == 2;
    if (extrapolating_ || trial) history_.extrapolate();
    if (trial) {
        find_corrections(history_.older_, actual, value.size(), corrections_);
        find_corrections(history_.last_, actual, value.size(), trial_);
        extrapolating_ = corrections_.size() < trial_.size();
        if (!extrapolating_) corrections_.swap(trial_);
    } else {
        find_corrections(extrapolating_ ? history_.older_ : history_.last_, actual, value.size(), corrections_);
    }

    if (corrections_.size() > value.size() + correction_bytes) {
        put_number(out, predict_nothing);
        put_raw(out, value);
    } else {
        put_number(out, extrapolating_ ? predict_motion : predict_same);
        put_raw(out, corrections_);
    }
    history_.older_.swap(history_.last_);
    history_.last_.swap(actual);
}

}  // namespace forkpoint::formats::codec
