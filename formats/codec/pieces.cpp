#include "formats/codec/pieces.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <unordered_map>

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::codec {
namespace {

using detail::Kind;
using detail::Type;
using detail::TypeId;

/// A value of fixed size is looked into only above this size, where it may hold an array of keyed elements.
constexpr std::size_t small_value_bytes = 256;
/// Bounds the memory and the time that one state can take, whatever its schema.
constexpr std::size_t most_pieces = 1 << 19;
constexpr std::size_t most_visits = 4 * most_pieces;

std::uint64_t mixed(std::uint64_t identity, std::uint64_t part) {
    return (std::rotl(identity, 23) ^ part) * 0x9E3779B97F4A7C15 + 1;
}

std::uint64_t key_of(ByteView bytes) {
    return bytes.size() == 4 ? load<std::uint32_t>(bytes.data()) : detail::hash_bytes(bytes);
}

class Cutter {
public:
    Cutter(const detail::Schema& schema, ByteView state, std::vector<Piece>& pieces)
        : schema_(schema), state_(state), pieces_(pieces) {}

    bool cut() {
        value(schema_.root(), 0, {}, 0);
        return !failed_ && at_ == state_.size();
    }

private:
    using Key = std::optional<std::uint64_t>;

    /// Returns the value of the member named `key`, if the value has one.
    Key value(TypeId id, std::uint64_t path, std::string_view key, int depth) {
        if (!visit(depth)) return {};
        const Type& type = schema_.type(id);
        const std::optional<std::size_t> size = schema_.fixed_size(id);
        if (size && *size <= small_value_bytes) {
            piece(path, *size);
            return {};
        }
        switch (type.kind) {
            case Kind::text:
            case Kind::bytes: piece(path, 4 + peek(4)); break;
            case Kind::array: elements(type, type.count, path, depth); break;
            case Kind::list: elements(type, header(path, 4), path, depth); break;
            case Kind::map: entries(type, path, depth); break;
            case Kind::optional: return header(path, 1) ? value(type.element, mixed(path, 1), key, depth + 1) : Key();
            case Kind::variant: return alternative(type, path, key, depth);
            case Kind::record: return members(type, path, key, depth);
            case Kind::json: return json(path, depth);
            default: failed_ = true;
        }
        return {};
    }

    Key members(const Type& type, std::uint64_t path, std::string_view key, int depth) {
        Key found;
        for (std::size_t i = 0; i < type.fields.size() && !failed_; ++i) {
            const std::size_t start = at_;
            value(type.fields[i].type, mixed(path, i), {}, depth + 1);
            if (!key.empty() && type.fields[i].name == key) found = key_since(start);
        }
        return found;
    }

    Key alternative(const Type& type, std::uint64_t path, std::string_view key, int depth) {
        const std::uint64_t index = header(path, 4);
        failed_ |= index >= type.fields.size();
        return failed_ ? Key() : value(type.fields[index].type, mixed(path, index), key, depth + 1);
    }

    void elements(const Type& type, std::uint64_t count, std::uint64_t path, int depth) {
        const std::string_view key = type.key.empty() ? std::string_view("id") : type.key;
        if (const auto size = schema_.fixed_size(type.element)) {
            return fixed_elements(schema_.type(type.element), *size, count, mixed(path, 0), key);
        }
        for (std::uint64_t i = 0; i < count && !failed_; ++i) {
            const std::size_t first = pieces_.size();
            const Key found = value(type.element, mixed(path, 0), key, depth + 1);
            tag_since(first, found.value_or(i));
        }
    }

    void fixed_elements(const Type& element, std::size_t size, std::uint64_t count, std::uint64_t path,
                        std::string_view key) {
        failed_ |= size != 0 && count > (state_.size() - at_) / size;
        if (failed_ || size == 0) return;
        std::size_t key_offset = 0;
        std::size_t key_size = 0;
        for (std::size_t i = 0; element.kind == Kind::record && i < element.fields.size() && visit(0); ++i) {
            const std::size_t field_size = schema_.fixed_size(element.fields[i].type).value_or(0);
            if (element.fields[i].name == key) {
                key_size = field_size;
                break;
            }
            key_offset += field_size;
        }
        if (key_size == 0 || pieces_.size() + count > most_pieces / 2) return piece(path, count * size, size);

        const auto stride = static_cast<std::uint32_t>(size);
        std::size_t at = at_;
        pieces_.resize(pieces_.size() + count);
        for (Piece& made : std::span(pieces_).last(count)) {
            made = {mixed(path, key_of(state_.subspan(at + key_offset, key_size))), static_cast<std::uint32_t>(at),
                    stride, stride};
            at += size;
        }
        at_ = at;
    }

    void entries(const Type& type, std::uint64_t path, int depth) {
        for (std::uint64_t count = header(path, 4); count > 0 && !failed_; --count) {
            const std::size_t first = pieces_.size();
            const std::size_t start = at_;
            value(type.map_key, mixed(path, 0), {}, depth + 1);
            const std::uint64_t key = key_since(start);
            value(type.element, mixed(path, 1), {}, depth + 1);
            tag_since(first, key);
        }
    }

    Key json(std::uint64_t path, int depth) {
        if (!visit(depth)) return {};
        switch (static_cast<detail::JsonTag>(peek(1))) {
            case detail::JsonTag::integer:
            case detail::JsonTag::big_integer:
            case detail::JsonTag::real: piece(path, 9); break;
            case detail::JsonTag::text: piece(path, 5 + (peek(5) >> 8)); break;
            case detail::JsonTag::array: json_elements(path, depth); break;
            case detail::JsonTag::object: return json_members(path, depth);
            default: piece(path, 1);
        }
        return {};
    }

    void json_elements(std::uint64_t path, int depth) {
        const std::uint64_t count = header(path, 5) >> 8;
        for (std::uint64_t i = 0; i < count && !failed_; ++i) {
            const std::size_t first = pieces_.size();
            const Key found = json(mixed(path, 0), depth + 1);
            tag_since(first, found.value_or(i));
        }
    }

    Key json_members(std::uint64_t path, int depth) {
        Key found;
        for (std::uint64_t count = header(path, 5) >> 8; count > 0 && !failed_; --count) {
            const std::size_t name_start = at_;
            piece(0, 4 + peek(4));
            if (failed_) break;
            const ByteView name = state_.subspan(name_start + 4, at_ - name_start - 4);
            const std::uint64_t member = mixed(path, detail::hash_bytes(name));
            pieces_.back().identity = ~member;
            const std::size_t start = at_;
            json(member, depth + 1);
            if (detail::text_of(name) == "id") found = key_since(start);
        }
        return found;
    }

    bool visit(int depth) {
        failed_ |= depth > detail::max_depth || ++visits_ > most_visits;
        return !failed_;
    }

    std::uint64_t peek(std::size_t size) {
        std::uint64_t number = 0;
        failed_ |= size > state_.size() - at_;
        if (!failed_) std::memcpy(&number, &state_[at_], size);
        return number;
    }

    std::uint64_t header(std::uint64_t path, std::size_t size) {
        const std::uint64_t number = peek(size);
        piece(path, size);
        return number;
    }

    void piece(std::uint64_t path, std::uint64_t size, std::size_t stride = 1) {
        failed_ |= size > state_.size() - at_ || pieces_.size() >= most_pieces;
        if (failed_ || size == 0) return;
        pieces_.push_back({path, static_cast<std::uint32_t>(at_), static_cast<std::uint32_t>(size),
                           static_cast<std::uint32_t>(stride)});
        at_ += size;
    }

    std::uint64_t key_since(std::size_t start) const { return key_of(state_.subspan(start, at_ - start)); }

    /// An element's key may come after its other members, so it is mixed in afterwards.
    void tag_since(std::size_t first, std::uint64_t key) {
        for (Piece& made : std::span(pieces_).subspan(first)) made.identity = mixed(made.identity, key);
    }

    const detail::Schema& schema_;
    ByteView state_;
    std::vector<Piece>& pieces_;
    std::size_t at_ = 0;
    std::size_t visits_ = 0;
    bool failed_ = false;
};

/// Looks for pieces by identity: by scanning while few are out of place, and by an index once many are.
class PieceFinder {
public:
    explicit PieceFinder(std::span<const Piece> pieces) : pieces_(pieces) {}

    const Piece* find(std::uint64_t identity) {
        const std::size_t found = search(identity);
        if (found == pieces_.size()) return nullptr;
        next_ = found + 1;
        return &pieces_[found];
    }

    /// Passes over the first of `wanted` for as long as they are the very next pieces, and returns how many those are.
    std::size_t follow(std::span<const Piece> wanted) {
        const auto same = [](const Piece& a, const Piece& b) { return a.identity == b.identity && a.size == b.size; };
        const auto count =
            static_cast<std::size_t>(std::ranges::mismatch(wanted, pieces_.subspan(next_), same).in1 - wanted.begin());
        next_ += count;
        return count;
    }

private:
    static constexpr std::size_t scans_before_index = 64;

    std::size_t search(std::uint64_t identity) {
        const std::size_t count = pieces_.size();
        if (scanned_ <= scans_before_index * count) {
            for (std::size_t i = 0; i < count; ++i, ++scanned_) {
                const std::size_t at = next_ + i < count ? next_ + i : next_ + i - count;
                if (pieces_[at].identity == identity) return at;
            }
            return count;
        }
        if (index_.empty()) {
            for (std::size_t i = 0; i < count; ++i) index_.emplace(pieces_[i].identity, i);
        }
        const auto entry = index_.find(identity);
        return entry == index_.end() ? count : entry->second;
    }

    std::span<const Piece> pieces_;
    std::size_t next_ = 0;
    std::size_t scanned_ = 0;
    std::unordered_map<std::uint64_t, std::size_t> index_;
};

void add_move(std::vector<Move>& moves, const Move& move) {
    if (move.size == 0) return;
    if (!moves.empty()) {
        Move& last = moves.back();
        if (last.fresh == move.fresh && last.stride == move.stride && last.offset + last.size == move.offset) {
            last.size += move.size;
            return;
        }
    }
    moves.push_back(move);
}

/// Where one insertion or removal best explains a change of size.
std::size_t best_split(ByteView before, ByteView after) {
    const std::size_t shared = std::min(before.size(), after.size());
    const ByteView before_tail = before.last(shared);
    const ByteView after_tail = after.last(shared);
    std::size_t split = 0;
    std::ptrdiff_t gain = 0;
    std::ptrdiff_t best = 0;
    for (std::size_t i = 0; i < shared; ++i) {
        gain += (before[i] == after[i]) - (before_tail[i] == after_tail[i]);
        if (gain >= best) {
            best = gain;
            split = i + 1;
        }
    }
    return split;
}

}  // namespace

void cut_into_pieces(const detail::Schema* schema, ByteView state, std::vector<Piece>& pieces) {
    pieces.clear();
    if (!schema || !Cutter(*schema, state, pieces).cut()) {
        pieces.assign(1, {.size = static_cast<std::uint32_t>(state.size())});
    }
}

std::vector<Move> match_pieces(const CutState& before, const CutState& after) {
    std::vector<Move> moves;
    PieceFinder finder(before.pieces);
    for (std::size_t i = 0; i < after.pieces.size(); ++i) {
        const Piece& piece = after.pieces[i];
        const Piece* old = finder.find(piece.identity);
        if (!old) {
            add_move(moves, {true, piece.offset, piece.size, piece.stride});
        } else if (old->size == piece.size) {
            i += finder.follow(after.pieces.subspan(i + 1));
            add_move(moves, {false, old->offset, after.pieces[i].offset + after.pieces[i].size - piece.offset});
        } else {
            const std::size_t shared = std::min(old->size, piece.size);
            const std::size_t split =
                best_split(before.bytes.subspan(old->offset, old->size), after.bytes.subspan(piece.offset, piece.size));
            add_move(moves, {false, old->offset, split});
            add_move(moves, {true, piece.offset + split, piece.size - shared});
            add_move(moves, {false, old->offset + old->size - shared + split, shared - split});
        }
    }
    return moves;
}

}  // namespace forkpoint::formats::codec
