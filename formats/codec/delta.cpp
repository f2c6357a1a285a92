#include "formats/codec/delta.hpp"

#include <algorithm>
#include <array>

#include "formats/codec/block.hpp"
#include "formats/codec/grid_search.hpp"

namespace forkpoint::formats::codec {
namespace {

constexpr std::size_t padding_bytes = 64;
constexpr std::size_t correction_bytes = 4;
/// The predictions are tried this often, and the best one is kept until the next trial.
constexpr std::size_t trial_interval = 64;
constexpr std::size_t shortest_trial_interval = 16;
/// Fewer corrections than this leave nothing for columns to save.
constexpr std::size_t bytes_worth_columns = 96;
/// Added to a prediction's number if columns follow it.
constexpr std::uint64_t columns_flag = 4;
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
void continue_motion(const std::byte* last, const std::byte* older, std::byte* out, std::size_t size) {
    std::uint64_t carry = 0;
    for (std::size_t at = 0; at < size; at += 8) {
        const auto now = load<std::uint64_t>(last + at);
        const auto then = load<std::uint64_t>(older + at);
        const std::uint64_t next = now + (now - then);
        store(out + at, next + carry);
        carry = std::uint64_t{next < now} - std::uint64_t{now < then};
    }
}

/// The same for each 32-bit word alone. Compilers turn a group of fixed size into vector instructions.
void continue_words(const std::byte* last, const std::byte* older, std::byte* out, std::size_t size) {
    using Group = std::array<std::uint32_t, 4>;
    const auto group = [&](std::size_t at) {
        const auto now = load<Group>(last + at);
        auto next = load<Group>(older + at);
        for (std::size_t i = 0; i < next.size(); ++i) next[i] = 2 * now[i] - next[i];
        store(out + at, next);
    };
    for (std::size_t at = 0; at < size; at += 2 * sizeof(Group)) {
        group(at);
        group(at + sizeof(Group));
    }
}

/// Fills `out`, which may be one of the older values, with the prediction of the next. Words begin at `phase`.
void predict(Prediction prediction, std::size_t phase, Earlier earlier, Bytes& out, std::size_t size) {
    const Bytes& last = earlier[0];
    out.resize(size + padding_bytes);
    if (prediction == Prediction::motion) {
        continue_motion(last.data(), earlier[1].data(), out.data(), size);
    } else {
        std::copy_n(last.begin(), prediction == Prediction::words ? phase : size, out.begin());
        if (prediction == Prediction::words) continue_words(&last[phase], &earlier[1][phase], &out[phase], size);
    }
    pad(out, size);
}

/// About what the bytes take once they are compressed.
std::size_t stored_size(ByteView bytes) {
    const ByteView sample = bytes.first(std::min(bytes.size(), std::size_t{16} << 10));
    return sample.empty()
               ? 0
               : static_cast<std::size_t>(std::uint64_t{compress(sample).data.size()} * bytes.size() / sample.size());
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
    for (Bytes& value : std::span(values_).first(depth_)) {
        pad(spare_, size_);
        std::byte* to = spare_.data();
        for (const Move& move : moves) {
            to = std::copy_n((move.fresh ? fresh.data() : value.data()) + move.offset, move.size, to);
        }
        value.swap(spare_);
    }
}

void History::advance(bool has_columns) {
    depth_ = next_depth(has_columns);
    for (Bytes& value : std::span(values_).first(depth_)) value.swap(spare_);
}

void History::decode(Reader& in) {
    decode_moves(in);
    const std::uint64_t number = in.number(2 * columns_flag - 1);
    const auto prediction = static_cast<Prediction>(number % columns_flag);
    const bool has_columns = number >= columns_flag;
    if (prediction == Prediction::nothing) {
        if (has_columns) malformed("a value that is given in full has columns");
        pad(spare_, size_);
        std::ranges::copy(in.raw(size_), spare_.begin());
    } else {
        predict(prediction, prediction == Prediction::words ? in.number(3) : 0, earlier(), spare_, size_);
        if (has_columns) decode_columns(in, earlier(), std::span(spare_).first(size_), residuals_);
        decode_corrections(in);
    }
    advance(has_columns);
}

void History::decode_moves(Reader& in) {
    const std::uint64_t count = in.number(most_moves);
    if (count == 0 && !values_[0].empty()) return;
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
        store(&spare_[at], static_cast<std::uint32_t>(load<std::uint32_t>(&spare_[at]) + in.difference()));
        at += correction_bytes;
    }
    pad(spare_, size_);
}

void DeltaEncoder::encode(ByteView value, Bytes& out) {
    const std::size_t start = out.size();
    cut_into_pieces(schema_.get(), value, pieces_);
    encode_moves(match_pieces({history_.last(), last_pieces_}, {value, pieces_}), value, out);
    encode_changes(value, out);
    if (out.size() - start > largest_delta(value.size())) {
        out.resize(start);
        history_.depth_ = history_.next_depth(false);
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
    follow_moves(grids_, moves);
}

void DeltaEncoder::encode_changes(ByteView value, Bytes& out) {
    Bytes& actual = history_.spare_;
    pad(actual, value.size());
    std::copy(value.begin(), value.end(), actual.begin());

    // The middle piece most likely lies in the largest list, so its alignment is the one to follow.
    const std::size_t phase = pieces_.empty() ? 0 : pieces_[pieces_.size() / 2].offset % 4;
    // Motion first shows in the third value.
    const bool outgrown = count_ >= last_trial_ + shortest_trial_interval && corrections_.size() > expected_bytes_;
    if (count_ % trial_interval == 2 || outgrown) hold_trial(phase);
    code_columns();
    // The prediction takes the place of the value that is no longer needed.
    correct(prediction_, phase, history_.values_[history_.next_depth(!grids_.empty()) - 1]);

    const bool in_full = columns_.size() + corrections_.size() > value.size() + correction_bytes;
    const bool has_columns = !in_full && !grids_.empty();
    if (in_full) {
        put_number(out, static_cast<std::uint64_t>(Prediction::nothing));
        put_raw(out, value);
    } else {
        put_number(out, static_cast<std::uint64_t>(prediction_) + (has_columns ? columns_flag : 0));
        if (prediction_ == Prediction::words) put_number(out, phase);
        put_raw(out, columns_);
        put_raw(out, corrections_);
        for (const Grid& grid : grids_) column_numbers_ += grid.rows * grid.columns.size();
    }
    history_.advance(has_columns);
}

void DeltaEncoder::code_columns() {
    columns_.clear();
    if (!grids_.empty()) encode_columns(grids_, history_.earlier(), history_.spare_.data(), residuals_, columns_);
}

void DeltaEncoder::correct(Prediction prediction, std::size_t phase, Bytes& predicted) {
    predict(prediction, phase, history_.earlier(), predicted, history_.size_);
    copy_columns(grids_, history_.spare_.data(), predicted.data());
    find_corrections(predicted, history_.spare_, history_.size_, corrections_);
}

void DeltaEncoder::hold_trial(std::size_t phase) {
    last_trial_ = count_;
    grids_.clear();
    Bytes predicted;
    prediction_ = best_prediction(phase, predicted);
    expected_bytes_ = 4 * corrections_.size() + bytes_worth_columns;
    if (corrections_.size() < bytes_worth_columns) return;

    // zstd finds elements that change alike, which columns would hide from it.
    const std::size_t without = stored_size(corrections_);
    grids_ =
        find_grids({ByteView(history_.spare_).first(history_.size_), predicted.data(), history_.earlier()}, pieces_);
    if (grids_.empty()) return;
    code_columns();
    const Prediction beside_columns = best_prediction(phase, predicted);
    if (stored_size(columns_) + stored_size(corrections_) > without - without / 8) return grids_.clear();
    prediction_ = beside_columns;
    expected_bytes_ = 4 * corrections_.size() + columns_.size() / 8 + bytes_worth_columns;
}

Prediction DeltaEncoder::best_prediction(std::size_t phase, Bytes& predicted) {
    Prediction best = Prediction::same;
    std::size_t to_beat = SIZE_MAX;
    // From the quickest to the slowest, each of which has to be clearly better.
    for (const Prediction prediction : {Prediction::same, Prediction::words, Prediction::motion}) {
        correct(prediction, phase, predicted);
        if (corrections_.size() >= to_beat) continue;
        best = prediction;
        to_beat = corrections_.size() - corrections_.size() / 8;
    }
    if (best != Prediction::motion) correct(best, phase, predicted);
    return best;
}

}  // namespace forkpoint::formats::codec
