#pragma once

#include "formats/import/line_parser.hpp"
#include "formats/jsonl/checksum.hpp"
#include "formats/jsonl/decimals.hpp"
#include "formats/jsonl/entries.hpp"
#include "formats/jsonl/header.hpp"

namespace forkpoint::formats::jsonl {

/// Reads JSON Lines, and the elements of an array of frames.
class JsonParser final : public LineParser {
public:
    JsonParser(const Entries& entries, const OpenOptions& options);

    const std::filesystem::path& file() const override { return entries_.file(); }
    void for_each(const std::function<bool(const Entry&)>& visit) const override { entries_.for_each(visit); }
    LogHeader default_header() const override;
    LineOutline outline(const Entry& entry) override;
    std::optional<FrameLine> read(const Entry& entry) override;

    /// Of the outlines so far.
    const ChecksumSpelling& checksums() const { return checksums_; }
    void read_checksums_as(ChecksumReading reading) { reading_ = reading; }
    /// The lines among them that are records of another kind, with neither state nor checksum.
    struct Skipped {
        std::int64_t count = 0;
        /// One of them, and what it lacks. One with a frame number goes first.
        std::int64_t line = 0;
        bool has_frame = false;
        std::string cause;
    };
    const Skipped& skipped() const { return skipped_; }
    /// Of the frames that have been read.
    const DecimalsWatch& decimals() const { return decimals_; }

private:
    LogHeader with_paths(LogHeader header) const;
    Json parse_line_outline(const Entry& entry) const;
    bool has_content(const Json& line) const;
    std::string lacks_frame() const;

    const Entries& entries_;
    MemberPath frame_path_;
    MemberPath state_path_;
    std::string frame_name_;
    ChecksumSpelling checksums_;
    ChecksumReading reading_;
    DecimalsWatch decimals_;
    Skipped skipped_;
    bool has_outlines_ = false;
    /// Of the latest header that `outline` has met.
    bool typed_ = false;
    /// The latest that `read` has met.
    Header header_;
};

}  // namespace forkpoint::formats::jsonl
