#include "formats/import/line_reader.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"

namespace forkpoint::formats {
namespace {

constexpr std::size_t read_block_bytes = std::size_t{1} << 16;
constexpr std::size_t longest_line = std::size_t{1} << 30;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
constexpr std::string_view replacement_character = "\xEF\xBF\xBD";

Error not_unicode() {
    return {Code::damaged, "this is not text in UTF-8 or UTF-16, but another encoding or a foreign binary file"};
}

}  // namespace

/// A file's bytes and then zeros, as a stream of RapidJSON's.
class ByteStream {
public:
    using Ch = char;

    explicit ByteStream(const std::filesystem::path& path) : file_(path) { fill(); }

    const char* Peek4() const { return filled_ >= 4 ? buffer_.data() : nullptr; }
    char Take() {
        if (next_ == filled_) fill();
        past_end_ = next_ == filled_;
        return past_end_ ? '\0' : buffer_[next_++];
    }
    double done() const { return file_.done(); }
    bool past_end() const { return past_end_; }

    /// In place of Take(): all the bytes from the start, a block at a time.
    std::size_t read(std::span<char> out) {
        if (filled_ == 0) return file_.read(out);
        std::copy_n(buffer_.begin(), filled_, out.begin());
        return std::exchange(filled_, 0);
    }

private:
    void fill() {
        filled_ = past_end_ ? 0 : file_.read(buffer_);
        next_ = 0;
    }

    FileBytes file_;
    std::vector<char> buffer_ = std::vector<char>(read_block_bytes);
    std::size_t filled_ = 0;
    std::size_t next_ = 0;
    bool past_end_ = false;
};

class LineReader::Characters {
public:
    explicit Characters(const std::filesystem::path& path) : bytes_(path), units_(bytes_) {}

    double done() const { return bytes_.done(); }
    /// Whether the text ended at something that cannot be decoded.
    bool is_broken() const { return is_broken_; }

    /// `out` has room for a block. 0 at the end.
    std::size_t read(std::span<char> out) {
        if (units_.GetType() == rapidjson::kUTF8) return bytes_.read(out);
        Sink sink{out.data()};
        // The decoder is one unit ahead, so the file is over once it has asked for more.
        while (!bytes_.past_end() && !is_broken_ && sink.at + 4 <= out.data() + out.size()) {
            if (Transcoder::Transcode(units_, sink)) continue;
            // A crash may have cut the last character in two, and a power cut leaves zeros after that.
            while (!bytes_.past_end() && (units_.Peek() == 0 || units_.Peek() == '\r' || units_.Peek() == '\n'))
                units_.Take();
            is_broken_ = !bytes_.past_end();
            for (const char c : replacement_character) sink.Put(c);
        }
        return static_cast<std::size_t>(sink.at - out.data());
    }

private:
    using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
    struct Sink {
        using Ch = char;
        void Put(char c) { *at++ = c; }
        char* at;
    };

    ByteStream bytes_;
    rapidjson::AutoUTFInputStream<unsigned, ByteStream> units_;
    bool is_broken_ = false;
};

LineReader::LineReader(const std::filesystem::path& path)
    : path_(path), characters_(std::make_unique<Characters>(path)) {
    fill();
    const std::string_view start(buffer_.data(), filled_);
    if (start.find('\n') == std::string_view::npos && start.find('\r') < filled_ - 1) line_end_ = '\r';
}

LineReader::~LineReader() = default;

bool LineReader::fill() {
    if (next_ > 0) std::copy(&buffer_[next_], &buffer_[filled_], buffer_.begin());
    filled_ -= std::exchange(next_, 0);
    if (filled_ > longest_line)
        throw at_line(path_, number_ + 1, Error(Code::limit, "the line is longer than the limit of 1 GiB"));
    buffer_.resize(std::max(buffer_.size(), filled_ + read_block_bytes));
    const std::size_t count = characters_->read(std::span(buffer_).subspan(filled_, read_block_bytes));
    filled_ += count;
    return count > 0;
}

bool LineReader::next() {
    do {
        const auto rest = [&] { return std::string_view(&buffer_[next_], filled_ - next_); };
        std::size_t end = rest().find(line_end_);
        for (std::size_t searched = rest().size(); end == std::string_view::npos && fill(); searched = rest().size())
            end = rest().find(line_end_, searched);
        is_open_ = end == std::string_view::npos;
        if (is_open_ && characters_->is_broken()) throw at_line(path_, number_ + 1, not_unicode());
        if (rest().empty()) return false;
        ++number_;
        text_ = rest().substr(0, end);
        next_ += text_.size() + (is_open_ ? 0 : 1);
        if (is_open_) text_ = text_.substr(0, text_.find_last_not_of('\0') + 1);
        is_open_ = is_open_ && !text_.ends_with('\r');
        while (!text_.empty() && (text_.back() == '\r' || text_.back() == ' ' || text_.back() == '\t'))
            text_.remove_suffix(1);
        // Files that were joined have one at each seam.
        if (text_.starts_with(byte_order_mark)) text_.remove_prefix(byte_order_mark.size());
        ends_in_blanks_ = is_open_ && text_.empty();
    } while (text_.empty());
    return true;
}

std::string_view LineReader::unicode_text(std::size_t start) {
    const std::string_view text = text_.substr(start);
    const std::size_t length = utf8_length(text);
    if (length == text.size()) return text;
    // A crash may have cut the last character in two.
    const std::int64_t number = number_;
    mended_.assign(text.substr(0, length)) += replacement_character;
    const bool is_cut = text.find_last_not_of('\0') < length + 3 && !next();
    number_ = number;
    if (!is_cut) throw at_line(path_, number, not_unicode());
    return mended_;
}

double LineReader::done() const {
    return characters_->done();
}

std::size_t utf8_length(std::string_view text) {
    for (std::size_t at = 0; at < text.size();) {
        if ((text[at] & 0x80) == 0) {
            ++at;
            continue;
        }
        rapidjson::MemoryStream rest(&text[at], text.size() - at);
        if (unsigned code_point = 0; !rapidjson::UTF8<>::Decode(rest, &code_point)) return at;
        at += rest.Tell();
    }
    return text.size();
}

std::string read_all_lines(const std::filesystem::path& path) {
    std::string text;
    std::int64_t number = 1;
    for (LineReader lines(path); lines.next(); number = lines.number()) {
        text.append(static_cast<std::size_t>(lines.number() - number), '\n') += lines.unicode_text();
    }
    return text;
}

Error at_line(const std::filesystem::path& file, std::int64_t line, const Error& error) {
    return {error.code(), fmt::format("{}, line {}: {}", path_text(file), line, error.what())};
}

}  // namespace forkpoint::formats
