#include "formats/jsonl/entries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/base/path_text.hpp"
#include "formats/import/file_bytes.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/jsonl/frame_line.hpp"

namespace forkpoint::formats::jsonl {
namespace {

Json outline_of(std::string_view text, const OpenOptions& options) {
    return parse_outline(text, std::max<std::size_t>(MemberPath(options.frame_path).size(), 1));
}

bool named_as_lines(const std::filesystem::path& file) {
    const std::string extension = content_extension(file);
    return extension == ".jsonl" || extension == ".ndjson";
}

/// Whether the file is to be read as one document.
bool is_document(const std::filesystem::path& file, const OpenOptions& options) {
    LineReader lines(file);
    if (!lines.next()) return false;
    if (named_as_lines(file)) return lines.text()[lines.text().find_first_not_of(" \t\r")] == '[';
    try {
        const Json first = outline_of(lines.unicode_text(), options);
        return !lines.next() && !is_header(first) && !is_frame_document(first, options);
    } catch (const SyntaxError& error) {
        // More lines cannot mend the first, and the file may be large.
        if (!error.cut_off()) throw at_line(file, lines.number(), error);
        return true;
    }
}

}  // namespace

bool begins_as_json(const std::filesystem::path& file, const OpenOptions& options) {
    constexpr std::size_t enough_to_tell = std::size_t{1} << 16;
    LineReader lines(file);
    if (!lines.next()) return false;
    const char opening = lines.text()[lines.text().find_first_not_of(" \t\r")];
    if (opening != '{' && opening != '[') return false;
    std::string start(lines.text().substr(0, enough_to_tell));
    for (bool is_first = true;; is_first = false) {
        try {
            const Json first = outline_of(start, options);
            if (!options.frame_regex.empty()) return !is_first || is_header(first) || is_frame_document(first, options);
            return first.is_object() || !lines.next();
        } catch (const SyntaxError& error) {
            if (!error.cut_off() || start.size() >= enough_to_tell) return error.cut_off();
        }
        const std::size_t known = start.size();
        while (start.size() < enough_to_tell && lines.next()) (start += '\n') += lines.text().substr(0, enough_to_tell);
        if (start.size() == known) return true;
    }
}

bool is_frame_document(const Json& document, const OpenOptions& options) {
    if (MemberPath(options.frame_path).find(document) == nullptr) return false;
    if (options.state_path != OpenOptions().state_path) return true;
    std::size_t known = 1;
    for (const char* name : {"state", "checksum", "inputs", "events", "confirmed"}) known += document.count(name);
    known += has_checkpoints(document) ? 1 : 0;
    return known == document.size() && (document.contains("state") || document.contains("checksum"));
}

Entries::Entries(std::filesystem::path file, const OpenOptions& options) : file_(std::move(file)) {
    // A team's options serve its plain logs too.
    if (!options.line_prefix.empty() && !begins_as_json(file_, options)) prefix_ = options.line_prefix;
    if (!prefix_.empty() || !is_document(file_, options)) return;
    document_ = read_all_lines(file_);
    const bool array = document_[document_.find_first_not_of(" \t\r\n")] == '[';
    try {
        const bool only_containers = json::split_elements(document_, elements_);
        form_ = array && only_containers && holds_frames(options) ? Form::array : Form::dump;
    } catch (const SyntaxError& error) {
        cut_off_ = error.cut_off() && array && holds_frames(options);
        if (!cut_off_) throw at_line(file_, error.line(), error);
        form_ = Form::array;
        warnings_.push_back(fmt::format("{}, line {}: the array is cut off, and was read up to its last whole frame",
                                        path_text(file_), error.line()));
    }
    if (form_ == Form::dump && named_as_lines(file_)) form_ = Form::lines;
}

bool Entries::holds_frames(const OpenOptions& options) {
    const MemberPath frame_path(options.frame_path);
    bool frames = false;
    bool other_members = false;
    for (const std::string_view text : elements_) {
        Json element;
        try {
            element = outline_of(text, options);
        } catch (const SyntaxError&) {
            return false;  // Reading it as a dump gives the error its place.
        }
        if (is_header(element) || (element.size() == 1 && element.contains("confirmed"))) continue;
        if (frame_path.find(element) == nullptr) return false;
        frames = true;
        if (is_frame_document(element, options)) continue;
        // A list of sprites has frames and states too, but its states are words or numbers.
        const Json* state = given(element, "state");
        if (state != nullptr ? !state->is_structured() : !element.contains("checksum")) {
            warnings_.push_back(path_text(file_) + ": the array was read as one state; if each element is a frame, " +
                                "say with --state-path where its state is");
            return false;
        }
        other_members = true;
    }
    if (other_members) {
        warnings_.push_back(path_text(file_) + ": the frames have members beside their state, which are not " +
                            "compared; --state-path . compares them too");
    }
    return frames;
}

std::optional<std::string_view> Entries::dump() const {
    return form_ == Form::dump ? std::optional<std::string_view>(document_) : std::nullopt;
}

void Entries::for_each(const std::function<bool(const Entry&)>& visit) const {
    if (form_ == Form::lines) {
        bool any = prefix_.empty();
        for (LineReader lines(file_); lines.next();) {
            const std::size_t at = lines.text().find(prefix_);
            if (at == std::string_view::npos) continue;
            any = true;
            if (!visit({lines.unicode_text(at + prefix_.size()), lines.number(), lines.number(), lines.done()})) return;
        }
        if (any) return;
        throw Error(Code::not_found,
                    fmt::format("{}: no line holds \"{}\", which --line-prefix names", path_text(file_), prefix_));
    }
    Entry entry{.line = 1};
    const char* counted = document_.data();
    for (const std::string_view text : elements_) {
        entry.text = text;
        entry.line += std::count(counted, text.data(), '\n');
        entry.done = static_cast<double>(entry.position++) / static_cast<double>(elements_.size());
        counted = text.data();
        if (!visit(entry)) return;
    }
}

}  // namespace forkpoint::formats::jsonl
