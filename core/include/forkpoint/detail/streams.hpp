#pragma once

// A snapshot is two streams. The shared one is the canonical encoding, which is hashed, compared and recorded. The
// local one holds what only this process needs back after a rollback.

#include <algorithm>
#include <bit>
#include <cstring>
#include <forkpoint/detail/hash.hpp>
#include <forkpoint/detail/schema.hpp>
#include <utility>

namespace forkpoint::detail {

static_assert(std::endian::native == std::endian::little, "Forkpoint needs a little-endian machine");

/// Takes an encoding piece by piece. A piece lasts for the call only.
class Drain {
public:
    virtual void add(ByteView piece) = 0;

protected:
    ~Drain() = default;
};

/// Writes encodings. Keep one around: once its buffers and the targets have grown, it does not allocate.
class Encoder {
public:
    /// Where an element stands while a container is being sorted.
    struct Sorted {
        const void* element = nullptr;
        std::size_t index = 0;
        std::size_t offset = 0;
        std::size_t size = 0;
    };

    /// Replaces the content of `shared` and `local` with what `write()` puts. Without `local`, locals are left out.
    template <class Write>
    void fill(Bytes& shared, Bytes* local, Write&& write) {
        out_ = {&shared, 0};
        local_ = {local, 0};
        drain_ = nullptr;
        had_locals_ = false;
        generators_.clear();
        write();
        shared.resize(out_.used);
        if (local) local->resize(local_.used);
    }

    /// Hands over what fill() would share. Only small pieces are gathered, and the rest is passed on where it lies.
    template <class Write>
    void stream(Drain& to, Write&& write) {
        pieces_.resize(std::max(pieces_.size(), piece_bytes));
        out_ = {&pieces_, 0};
        local_ = {};
        drain_ = &to;
        generators_.clear();
        write();
        drain_ = nullptr;
        to.add(ByteView(pieces_).first(out_.used));
    }

    /// hash_bytes of the same.
    template <class Write>
    std::uint64_t hash(Write&& write) {
        struct Hashing final : Drain {
            void add(ByteView piece) override { whole.add(piece); }
            PieceHash whole;
        } hashing;
        stream(hashing, write);
        return hashing.whole.value();
    }

    void put(const void* data, std::size_t size) {
        // The target keeps its old size until fill() ends, so that a steady state never pays for zeroing.
        if (out_.bytes->size() - out_.used < size) {
            if (drain_) return drain({static_cast<const std::byte*>(data), size});
            out_.bytes->resize(out_.used + size);
        }
        if (size != 0) std::memcpy(out_.bytes->data() + out_.used, data, size);
        out_.used += size;
    }
    template <class T>
    void put(T number) {
        put(&number, sizeof number);
    }
    void put_count(std::size_t count) { put(static_cast<std::uint32_t>(count)); }
    void put_counted(ByteView bytes) {
        put_count(bytes.size());
        put(bytes.data(), bytes.size());
    }

    /// False inside a local member.
    bool sharing() const { return !inside_local_; }
    /// Whether the last fill() met anything that the shared stream does not hold.
    bool had_locals() const { return had_locals_; }
    /// Sends what `write()` puts to the local stream.
    template <class Write>
    void locally(Write&& write) {
        if (inside_local_) return write();
        had_locals_ = true;
        if (!local_.bytes) return;
        std::swap(out_, local_);
        inside_local_ = true;
        write();
        inside_local_ = false;
        std::swap(out_, local_);
    }

    /// Sorts the entries of sorting() from `first` on by the bytes that `write(entry)` puts, and keeps none of them.
    template <class Write>
    void sort_by_encoding(std::size_t first, Write&& write) {
        const std::size_t used = out_.used;
        const std::size_t local_used = local_.used;
        Drain* const draining = std::exchange(drain_, nullptr);
        for (std::size_t i = first; i < sorting_.size(); ++i) {
            sorting_[i].offset = out_.used;
            write(Sorted(sorting_[i]));
            sorting_[i].size = out_.used - sorting_[i].offset;
        }
        const std::byte* data = out_.bytes->data();
        std::sort(sorting_.begin() + static_cast<std::ptrdiff_t>(first), sorting_.end(),
                  [data](const Sorted& a, const Sorted& b) {
                      return std::lexicographical_compare(data + a.offset, data + a.offset + a.size, data + b.offset,
                                                          data + b.offset + b.size);
                  });
        out_.used = used;
        local_.used = local_used;
        drain_ = draining;
    }

    /// A stack: a container pushes its elements, and pops them when it is done.
    std::vector<Sorted>& sorting() { return sorting_; }
    /// For a game's own save function to write into.
    Bytes& scratch() { return scratch_; }
    /// Where the random generators lie that the last fill() shared.
    std::vector<const void*>& generators() { return generators_; }

private:
    struct Stream {
        Bytes* bytes = nullptr;
        std::size_t used = 0;
    };
    static constexpr std::size_t piece_bytes = 4096;

    void drain(ByteView more) {
        drain_->add(ByteView(pieces_).first(std::exchange(out_.used, 0)));
        drain_->add(more);
    }

    Drain* drain_ = nullptr;
    Bytes pieces_;
    Stream out_;
    Stream local_;
    bool inside_local_ = false;
    bool had_locals_ = false;
    std::vector<Sorted> sorting_;
    Bytes scratch_;
    std::vector<const void*> generators_;
};

/// Reads encodings, hostile ones too. After the first fault every read gives zeros and ok() is false.
class Decoder {
public:
    /// Without `local`, local members keep their values.
    explicit Decoder(ByteView shared, std::optional<ByteView> local = {}) : in_(shared), local_(local) {}

    bool ok() const { return ok_; }
    bool finished() const { return ok_ && in_.empty(); }
    std::size_t remaining() const { return in_.size(); }
    void fail() {
        ok_ = false;
        in_ = {};
    }

    /// Empty if there are not that many bytes.
    ByteView take(std::size_t size) {
        if (size > in_.size()) {
            fail();
            return {};
        }
        const ByteView bytes = in_.first(size);
        in_ = in_.subspan(size);
        return bytes;
    }
    void get(void* data, std::size_t size) {
        const ByteView bytes = take(size);
        if (!bytes.empty()) std::memcpy(data, bytes.data(), size);
    }
    template <class T>
    T get() {
        T number{};
        get(&number, sizeof number);
        return number;
    }
    bool get_flag() {
        const auto flag = get<std::uint8_t>();
        if (flag > 1) fail();
        return flag == 1;
    }
    /// Only elements that encode to nothing can outnumber the remaining bytes, and then not by much.
    std::size_t get_count() {
        const std::size_t count = get<std::uint32_t>();
        if (count > in_.size() + 0xFFFF) fail();
        return ok_ ? count : 0;
    }
    ByteView get_counted() { return take(get_count()); }

    /// False inside a local member.
    bool sharing() const { return !inside_local_; }
    /// Lets `read()` take from the local stream, if there is one.
    template <class Read>
    void locally(Read&& read) {
        if (inside_local_) return read();
        if (!local_ || !ok_) return;
        std::swap(in_, *local_);
        inside_local_ = true;
        read();
        inside_local_ = false;
        std::swap(in_, *local_);
    }

    /// Runs `read()` one level deeper, unless that is too deep.
    template <class Read>
    void nested(Read&& read) {
        if (++depth_ > max_depth) fail();
        if (ok_) read();
        --depth_;
    }

private:
    ByteView in_;
    std::optional<ByteView> local_;
    bool ok_ = true;
    bool inside_local_ = false;
    int depth_ = 0;
};

}  // namespace forkpoint::detail
