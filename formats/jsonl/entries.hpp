#pragma once

#include <vector>

#include "formats/import/line_parser.hpp"
#include "formats/import/open_options.hpp"
#include "formats/jsonl/syntax.hpp"

namespace forkpoint::formats::jsonl {

/// A JSON file, as a log or as one state dump.
class Entries {
public:
    /// Throws Error, with the line, for a document that is not JSON.
    Entries(std::filesystem::path file, const OpenOptions& options);
    Entries(const Entries&) = delete;
    Entries& operator=(const Entries&) = delete;

    const std::filesystem::path& file() const { return file_; }
    const std::string& prefix() const { return prefix_; }
    /// The text of a document that is neither lines nor an array of frames.
    std::optional<std::string_view> dump() const;
    /// Whether the file is an array that was never closed.
    bool cut_off() const { return cut_off_; }
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// Goes on for as long as `visit` returns true.
    void for_each(const std::function<bool(const Entry&)>& visit) const;

private:
    enum class Form : std::uint8_t { lines, array, dump };

    bool holds_frames(const OpenOptions& options);

    std::filesystem::path file_;
    /// What comes before the JSON in the lines that count.
    std::string prefix_;
    Form form_ = Form::lines;
    std::string document_;
    std::vector<std::string_view> elements_;
    bool cut_off_ = false;
    std::vector<std::string> warnings_;
};

/// Whether a file whose name does not tell is JSON, and no other text.
bool begins_as_json(const std::filesystem::path& file, const OpenOptions& options);

/// Whether a document has the shape of a log's line. A dump that merely has members called "frame" and "state"
/// among others does not, for those others would go uncompared.
bool is_frame_document(const Json& document, const OpenOptions& options);

}  // namespace forkpoint::formats::jsonl
