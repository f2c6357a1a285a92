#include "inspector/run/logged_passes.hpp"

#include "formats/import/line_reader.hpp"
#include "formats/import/split_frames.hpp"
#include "formats/job/logging_game.hpp"
#include "formats/jsonl/json_parser.hpp"

namespace forkpoint::analysis {
namespace {

formats::OpenOptions reading_of(const detail::TrackInfo& track) {
    formats::OpenOptions options;
    for (const auto& [name, value] : track.environment) {
        if (name == formats::frame_path_key) options.frame_path = value;
        if (name == formats::state_path_key) options.state_path = value;
        if (name == formats::line_prefix_key) options.line_prefix = value;
    }
    return options;
}

}  // namespace

struct LoggedPasses::Reader {
    Reader(const std::filesystem::path& file, const formats::OpenOptions& options)
        : entries(file, options), parser(entries, options) {}

    void for_each(const std::function<bool(const formats::Entry&)>& visit) const {
        parser.for_each([&](const formats::Entry& entry) {
            try {
                return visit(entry);
            } catch (const formats::CutOffEntry&) {
                return false;
            } catch (const formats::Error& error) {
                if (error.code() == Code::refused) throw;
                throw formats::at_line("its log", entry.line, error);
            }
        });
    }

    formats::jsonl::Entries entries;
    formats::jsonl::JsonParser parser;
};

LoggedPasses::LoggedPasses(const std::filesystem::path& file, const formats::Track& original)
    : reader_(std::make_unique<Reader>(file, reading_of(original.info()))) {
    reader_->for_each([&](const formats::Entry& entry) {
        const formats::LineOutline outline = reader_->parser.outline(entry);
        if (outline.header) header_ = outline.header;
        has_states_ = has_states_ || outline.has_state;
        has_records_ = has_records_ || outline.has_records;
        last_position_ = entry.position;
        return true;
    });
    const formats::jsonl::ChecksumSpelling& spelling = reader_->parser.checksums();
    reader_->parser.read_checksums_as(
        spelling.allowed(formats::jsonl::common_reading(std::array{&spelling}, std::array{&original})));
}

LoggedPasses::~LoggedPasses() = default;

void LoggedPasses::for_each(const std::function<void(formats::FrameLine)>& visit) {
    formats::SplitFrames splits;
    std::optional<formats::FrameLine> held;
    const auto hand_on = [&] {
        if (held && held->record.inputs) visit(std::move(*held));
    };
    reader_->for_each([&](const formats::Entry& entry) {
        std::optional<formats::FrameLine> line =
            entry.position <= last_position_ ? reader_->parser.read(entry) : std::nullopt;
        if (!line) return entry.position <= last_position_;
        const detail::FrameRecord& record = line->record;
        if (splits.completes(record.head.frame, record.state.has_value(), record.head.checksum.has_value())) {
            formats::merge_lines(*held, std::move(*line));
        } else {
            hand_on();
            held = std::move(line);
        }
        return true;
    });
    hand_on();
}

}  // namespace forkpoint::analysis
