#include "formats/import/line_reader.hpp"

#include <fmt/format.h>
#include <rapidjson/encodedstream.h>

#include <vector>

#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"

namespace forkpoint::formats {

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

private:
    void fill() {
        filled_ = past_end_ ? 0 : file_.read(buffer_);
        next_ = 0;
    }

    FileBytes file_;
    std::vector<char> buffer_ = std::vector<char>(std::size_t{1} << 16);
    std::size_t filled_ = 0;
    std::size_t next_ = 0;
    bool past_end_ = false;
};

namespace {

struct StringSink {
    using Ch = char;
    void Put(char c) const { text += c; }
    std::string& text;
};

}  // namespace

class LineReader::Characters {
public:
    explicit Characters(const std::filesystem::path& path) : bytes_(path), units_(bytes_) {}

    /// The decoder is one unit ahead, so the file is over once it has asked for more.
    bool ended() const { return bytes_.past_end(); }
    double done() const { return bytes_.done(); }

    /// False at a character that cannot be decoded.
    bool read_line(std::string& text) {
        StringSink sink{text};
        while (!ended()) {
            if (units_.Peek() >= 0x80) {
                if (!Transcoder::Transcode(units_, sink)) return false;
            } else if (const auto c = static_cast<char>(units_.Take()); c != '\n') {
                text += c;
            } else {
                break;
            }
        }
        return true;
    }

    bool only_blanks_follow() {
        while (!ended() && (units_.Peek() == 0 || units_.Peek() == '\r' || units_.Peek() == '\n')) units_.Take();
        return ended();
    }

private:
    using Transcoder = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;

    ByteStream bytes_;
    rapidjson::AutoUTFInputStream<unsigned, ByteStream> units_;
};

LineReader::LineReader(const std::filesystem::path& path)
    : path_(path), characters_(std::make_unique<Characters>(path)) {}

LineReader::~LineReader() = default;

bool LineReader::next() {
    while (!characters_->ended()) {
        ++number_;
        text_.clear();
        if (!characters_->read_line(text_)) {
            // A crash may have cut the last character in two, and a power cut leaves zeros after that.
            if (!characters_->only_blanks_follow()) {
                const std::string cause =
                    "this is not text in UTF-8 or UTF-16, but another encoding or a foreign binary file";
                throw at_line(path_, number_, Error(Code::damaged, cause));
            }
            text_ += "\xEF\xBF\xBD";
        }
        if (characters_->ended()) text_.erase(text_.find_last_not_of('\0') + 1);
        text_.erase(text_.find_last_not_of(" \t\r") + 1);
        if (!text_.empty()) return true;
    }
    return false;
}

double LineReader::done() const {
    return characters_->done();
}

std::string read_all_lines(const std::filesystem::path& path) {
    std::string text;
    std::int64_t number = 1;
    for (LineReader lines(path); lines.next(); number = lines.number()) {
        text.append(static_cast<std::size_t>(lines.number() - number), '\n') += lines.text();
    }
    return text;
}

Error at_line(const std::filesystem::path& file, std::int64_t line, const Error& error) {
    return {error.code(), fmt::format("{}, line {}: {}", path_text(file), line, error.what())};
}

}  // namespace forkpoint::formats
