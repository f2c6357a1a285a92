#include "formats/text/scan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/base/path_text.hpp"
#include "formats/base/shell_word.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/text/csv.hpp"
#include "formats/text/pass_builder.hpp"
#include "formats/text/pattern.hpp"

namespace forkpoint::formats::text {
namespace {

constexpr std::size_t sampled_lines = 1000;
constexpr std::size_t longest_sample = 300;
constexpr std::int64_t lines_between_reports = 4096;
constexpr std::size_t longest_row = std::size_t{1} << 20;

struct Strip {
    Pattern pattern;
    std::string buffer{};
    std::int64_t matches = 0;
};

class LogScanner {
public:
    LogScanner(const LogFiles& log, const OpenOptions& options, Spool& spool)
        : log_(log), options_(options), spool_(spool), passes_(spool, !options.no_rollbacks) {
        if (!options.frame_regex.empty()) frame_pattern_.emplace(frame_pattern(options.frame_regex));
        for (const std::string& text : options.strip_regexes) strips_.push_back({{text, "--strip-regex"}});
    }

    Scan run() && {
        for (const LogFile& file : log_.files) read(file);
        passes_.finish();
        if (lines_ == 0) throw Error(Code::not_found, path_text(log_.shown) + ": the file is empty");
        const bool is_sorted = passes_.has_frames();
        if (!is_sorted && result_.columns.empty()) result_.hints = frame_hints(raw_sample_);
        if (result_.columns.empty() && !result_.hints.contains("line-prefix"))
            result_.hints.merge(stamp_hints(kept_sample_));
        if (frame_pattern_ && !is_sorted) {
            throw Error(Code::not_found,
                        fmt::format("{}: no line matches{}{}{}", path_text(log_.shown),
                                    shell_option("--frame-regex", options_.frame_regex),
                                    result_.hints.empty() ? "" : "; try", options_text(result_.hints)));
        }
        if (kept_sample_.empty() && !strips_.empty())
            throw Error(Code::not_found, path_text(log_.shown) + ": --strip-regex leaves nothing of any line");
        if (!is_sorted) result_.frames = spool_.count() > 1 ? frames_by_size : "";
        result_.is_hex = passes_.is_hex();
        result_.header_lines = passes_.header_lines();
        for (const Strip& strip : strips_) {
            if (strip.matches == 0) result_.unused_patterns.push_back(strip.pattern.text());
        }
        return std::move(result_);
    }

private:
    void read(const LogFile& file) {
        if (is_binary(file.path)) {
            throw Error(Code::unsupported,
                        path_text(file.path) + ": this is neither a recording nor text, but a foreign binary file");
        }
        table_ = Table::find_in(file.path);
        if (table_) result_.columns = table_->column_list();
        frame_column_ = table_ && !frame_pattern_ ? table_->column_named(options_.frame_path) : std::nullopt;
        if (table_ && !frame_column_ && !frame_pattern_) suggest_column(file);
        passes_.begin_file(log_.has_file_per_frame ? path_text(file.shown.filename()) : "");
        result_.frames = frame_pattern_ || frame_column_ ? frames_by_line : frames_by_file;
        if (result_.frames == frames_by_file)
            log_.has_file_per_frame ? passes_.begin_pass(file.number, file.spelling) : passes_.begin_parts();
        const std::string activity = "Reading " + log_.name;
        const auto files_before = static_cast<double>(&file - log_.files.data());
        LineReader lines(file.path);
        const std::int64_t lines_before = lines_;
        for (; lines.next(); ++lines_) {
            if (lines_ % lines_between_reports == 0)
                report_progress(options_.progress, activity,
                                (files_before + lines.done()) / static_cast<double>(log_.files.size()));
            result_.has_open_end = lines.is_open();
            const std::int64_t number = lines.number();
            try {
                table_ ? add_row(lines) : add_line(lines.text(), number);
            } catch (const Error& error) {
                throw error.code() == Code::io ? error : at_line(file.path, number, error);
            }
        }
        result_.is_cut = result_.cut_line > 0 || lines.ends_in_blanks() || lines_ == lines_before;
    }

    void suggest_column(const LogFile& file) {
        result_.hints = log_.has_file_per_frame ? Hints() : column_hints(table_->columns());
        if (options_.frame_path == OpenOptions().frame_path || log_.has_file_per_frame) return;
        throw Error(Code::not_found, fmt::format("{}: no column is called \"{}\", which --frame-path names{}{}",
                                                 path_text(file.path), options_.frame_path,
                                                 result_.hints.empty() ? "" : "; try", options_text(result_.hints)));
    }

    std::string_view stripped(std::string_view line) {
        if (raw_sample_.size() < sampled_lines) raw_sample_.emplace_back(line.substr(0, longest_sample));
        for (Strip& strip : strips_) {
            const std::size_t size = line.size();
            line = strip.pattern.removed_from(line, strip.buffer);
            strip.matches += line.size() < size ? 1 : 0;
        }
        while (line.ends_with(' ') || line.ends_with('\t')) line.remove_suffix(1);
        if (kept_sample_.size() < sampled_lines && !line.empty())
            kept_sample_.emplace_back(line.substr(0, longest_sample));
        return line;
    }

    /// Whether a last line without a line end lacks what all the others have. Other cuts show only beside another log.
    bool is_cut(std::string_view raw, std::optional<std::string_view> spelling) const {
        if (!result_.has_open_end || !passes_.has_frames()) return false;
        const auto misses_it = [&](const Strip& strip) {
            return strip.matches == lines_ && lines_ > 1 && &strip == strips_.data() && !strip.pattern.find(raw);
        };
        return passes_.is_cut_marker(raw, spelling) || std::ranges::any_of(strips_, misses_it);
    }

    void add_line(std::string_view raw, std::int64_t number) {
        const std::optional<std::string_view> spelling = frame_pattern_ ? frame_pattern_->group_in(raw) : std::nullopt;
        if (is_cut(raw, spelling)) return leave_out(number);
        if (spelling && spelling->starts_with('-')) {
            ++result_.negative_lines;
            return passes_.leave_frames();
        }
        const std::string_view kept = stripped(raw);
        spelling ? passes_.add_marked(*spelling, raw, kept, number) : passes_.add(kept, number);
    }

    void leave_out(std::int64_t number) {
        result_.cut_line = number;
        result_.has_open_end = false;
    }

    void add_row(LineReader& lines) {
        const std::int64_t number = lines.number();
        if (number <= table_->header_line()) return;
        std::string raw(lines.text());
        std::optional<std::vector<std::string>> cells = table_->cells_of(raw);
        while (!cells && raw.size() < longest_row && lines.next()) {
            (raw += ' ') += lines.text();
            if (lines.text().find('"') != std::string_view::npos) cells = table_->cells_of(raw);
        }
        if (lines.is_open() && (!cells || cells->size() < table_->columns().size()) && passes_.has_frames())
            return leave_out(number);
        if (!cells) throw Error(Code::damaged, "a quoted cell is never closed");
        if (*cells == table_->columns()) return passes_.note_header();
        std::optional<std::string> spelling;
        if (frame_column_ && *frame_column_ < cells->size() && !(*cells)[*frame_column_].empty())
            spelling = (*cells)[*frame_column_];
        if (const auto group = frame_pattern_ ? frame_pattern_->group_in(raw) : std::nullopt) spelling = *group;
        if (const std::string_view kept = stripped(raw); kept.size() < raw.size())
            cells = table_->cells_of(kept).value_or(std::vector{std::string(kept)});
        const std::string text = table_->lines_of(*cells, frame_column_);
        spelling ? passes_.add_marked(*spelling, raw, text, number) : passes_.add(text, number);
    }

    const LogFiles& log_;
    const OpenOptions& options_;
    Spool& spool_;
    PassBuilder passes_;
    std::optional<Pattern> frame_pattern_;
    std::vector<Strip> strips_;
    std::optional<Table> table_;
    std::optional<std::size_t> frame_column_;
    std::int64_t lines_ = 0;
    std::vector<std::string> raw_sample_;
    std::vector<std::string> kept_sample_;
    Scan result_;
};

}  // namespace

Scan scan_log(const LogFiles& log, const OpenOptions& options, Spool& spool) {
    return LogScanner(log, options, spool).run();
}

bool is_binary(const std::filesystem::path& file) {
    constexpr std::size_t enough_to_tell = 4096;
    std::string start;
    for (LineReader lines(file); start.size() < enough_to_tell && lines.next();)
        start += lines.text().substr(0, enough_to_tell);
    const auto is_control = [](char c) {
        return static_cast<unsigned char>(c) < ' ' && c != '\1' && c != '\t' && c != '\r' && c != '\f' && c != '\x1b';
    };
    const auto controls = std::ranges::count_if(start, is_control);
    return controls > 1 && 20 * controls > std::ssize(start);
}

}  // namespace forkpoint::formats::text
