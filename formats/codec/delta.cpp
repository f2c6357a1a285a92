#include "formats/codec/delta.hpp"

#include <algorithm>
#include <array>

namespace forkpoint::formats::codec {
namespace {

constexpr std::size_t padding_bytes = 64;
constexpr std::size_t correction_bytes = 4;
/// The predictions are tried this often, and the best one is kept until the next trial.
constexpr std::size_t trial_interval = 64;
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

/// Twice the last value less the older one, as if each were one long integer. That is linear in every field, so it
/// needs no knowledge of where the fields are. A carry goes into the next word and no further, so that one change
/// of sign cannot ripple through a run of zeros.
void continue_motion(const std::byte* last, std::byte* older, std::size_t size) {
    std::uint64_t carry = 0;
    for (std::size_t at = 0; at < size; at += 8) {
        const auto now = load<std::uint64_t>(last + at);
        const auto then = load<std::uint64_t>(older + at);
        const std::uint64_t next = now + (now - then);
        store(older + at, next + carry);
        carry = std::uint64_t{next < now} - std::uint64_t{now < then};
    }
}

/// The same for each 32-bit word alone. Compilers turn a group of fixed size into vector instructions.
void continue_words(const std::byte* last, std::byte* older, std::size_t size) {
    using Group = std::array<std::uint32_t, 4>;
    const auto group = [&](std::size_t at) {
        const auto now = load<Group>(last + at);
        auto next = load<Group>(older + at);
        for (std::size_t i = 0; i < next.size(); ++i) next[i] = 2 * now[i] - next[i];
        store(older + at, next);
    };
    for (std::size_t at = 0; at < size; at += 2 * sizeof(Group)) {
        group(at);
        group(at + sizeof(Group));
    }
}

/// Replaces the older of two padded values with the prediction of the next. Words begin at `phase`.
void predict(Prediction prediction, std::size_t phase, const Bytes& last, Bytes& older, std::size_t size) {
    if (prediction == Prediction::motion) {
        continue_motion(last.data(), older.data(), size);
    } else {
        std::copy_n(last.begin(), prediction == Prediction::words ? phase : size, older.begin());
        if (prediction == Prediction::words) continue_words(&last[phase], &older[phase], size);
    }
    pad(older, size);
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

void History::decode(Reader& in) {
    decode_moves(in);
    const auto prediction = static_cast<Prediction>(in.number(static_cast<std::uint64_t>(Prediction::words)));
    if (prediction == Prediction::nothing) {
        std::ranges::copy(in.raw(size_), older_.begin());
    } else {
        predict(prediction, prediction == Prediction::words ? in.number(3) : 0, last_, older_, size_);
    }
    last_.swap(older_);
    if (prediction != Prediction::nothing) decode_corrections(in);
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
        put_number(out, static_cast<std::uint64_t>(Prediction::same));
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

    // The middle piece most likely lies in the largest list, so its alignment is the one to follow.
    const std::size_t phase = pieces_.empty() ? 0 : pieces_[pieces_.size() / 2].offset % 4;
    // Motion first shows in the third value.
    if (count_ % trial_interval == 2) prediction_ = best_prediction(phase);
    predict(prediction_, phase, history_.last_, history_.older_, value.size());
    find_corrections(history_.older_, actual, value.size(), corrections_);

    if (corrections_.size() > value.size() + correction_bytes) {
        put_number(out, static_cast<std::uint64_t>(Prediction::nothing));
        put_raw(out, value);
    } else {
        put_number(out, static_cast<std::uint64_t>(prediction_));
        if (prediction_ == Prediction::words) put_number(out, phase);
        put_raw(out, corrections_);
    }
    history_.older_.swap(history_.last_);
    history_.last_.swap(actual);
}

Prediction DeltaEncoder::best_prediction(std::size_t phase) {
    Prediction best = Prediction::same;
    std::size_t to_beat = SIZE_MAX;
    Bytes predicted;
    // From the quickest to the slowest, each of which has to be clearly better.
    for (const Prediction prediction : {Prediction::same, Prediction::words, Prediction::motion}) {
        predicted = history_.older_;
        predict(prediction, phase, history_.last_, predicted, history_.size_);
        find_corrections(predicted, history_.spare_, history_.size_, corrections_);
        if (corrections_.size() >= to_beat) continue;
        best = prediction;
        to_beat = corrections_.size() - corrections_.size() / 8;
    }
    return best;
}

}  // namespace forkpoint::formats::codec
