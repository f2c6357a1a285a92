#include "formats/jsonl/import.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <nlohmann/json.hpp>

#include "formats/base/path_text.hpp"
#include "formats/import/imported.hpp"
#include "formats/import/line_reader.hpp"
#include "formats/import/log_writer.hpp"
#include "formats/jsonl/frame_line.hpp"

namespace forkpoint::formats::jsonl {
namespace {

detail::FrameRecord dump_frame(const Json& document, const OpenOptions& options, ChecksumReading reading,
                               DecimalsWatch& decimals) {
    const MemberPath state_path(options.state_path);
    const bool is_line = is_frame_document(document, options);
    const bool whole = !is_line && options.state_path == OpenOptions().state_path;
    const Json* state = whole ? &document : state_path.find(document);
    if (state != nullptr) decimals.add(*state);
    detail::FrameRecord record;
    if (is_line) {
        record = read_frame_line(document, {}, state_path, reading).record;
        record.inputs.reset();
        record.head.frame = read_frame_number(*MemberPath(options.frame_path).find(document), "the frame number");
        return record;
    }
    if (state == nullptr) fail("there is no \"" + options.state_path + "\", which --state-path names");
    record.state = encode_plain(*state, "the state");
    record.head = {.final = true, .hash = detail::hash_bytes(*record.state)};
    return record;
}

bool breaks_off(std::string_view document) {
    try {
        parse_outline(document, 1);
        return false;
    } catch (const SyntaxError& error) {
        return error.cut_off() || document.empty();
    }
}

std::string rounding_warning(const std::filesystem::path& file) {
    return path_text(file) + ": no float has more than six decimals; if the writer rounds them, as printf's %f and " +
           "Godot's to_json do, a smaller difference cannot be seen";
}

template <class Read>
auto naming_file(const std::filesystem::path& file, const Read& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw Error(error.code(), path_text(file) + ": " + error.what());
    }
}

}  // namespace

Import::Import(const std::filesystem::path& file, const OpenOptions& options)
    : options_(options), entries_(file, options), parser_(entries_, options) {
    if (!entries_.dump()) {
        const JsonParser::Skipped& skipped = parser_.skipped();
        try {
            survey_ = survey_log(parser_, options.progress);
        } catch (const Error& error) {
            if (error.code() != Code::not_found || skipped.count == 0) throw;
            throw at_line(file, skipped.line, Error(error.code(), skipped.cause));
        }
        if (skipped.count > 0) {
            survey_.warnings.push_back(
                fmt::format("{}: lines with no frame's state or checksum were skipped: {} in all, such as line {}",
                            path_text(file), skipped.count, skipped.line));
        }
        survey_.cut_off = survey_.cut_off || entries_.cut_off();
        const auto has_states = [](const MatchSurvey& match) { return match.has_states || match.header->exported; };
        if (std::ranges::none_of(survey_.matches, has_states) && options.state_path != OpenOptions().state_path) {
            throw Error(Code::not_found,
                        path_text(file) + ": no line has \"" + options.state_path + "\", which --state-path names");
        }
        return;
    }
    naming_file(file, [&] {
        const MemberPath frame_path(options.frame_path);
        const Json document = parse_outline(*entries_.dump(), std::max<std::size_t>(frame_path.size(), 1));
        const Json* checksum = given(document, "checksum");
        if (checksum == nullptr || !is_frame_document(document, options)) return;
        dump_checksum_.add(read_frame_number(*frame_path.find(document), "the frame number"), *checksum);
    });
}

std::vector<std::string> write_dumps(const LogFiles& dumps, const std::filesystem::path& out,
                                     const OpenOptions& options) {
    detail::TrackInfo info = imported_info({}, dumps.shown);
    info.setup.peer = dumps.name;
    info.state_schema = json_schema();
    Writer writer(out);
    const Writer::TrackHandle track = writer.add_track(info);
    const bool is_hex = std::ranges::any_of(dumps.files, &FrameNumber::is_hex, &LogFile::number);
    DecimalsWatch decimals;
    std::vector<std::string> warnings;
    for (std::size_t i = 0; i < dumps.files.size(); ++i) {
        const std::filesystem::path& file = dumps.files[i].path;
        report_progress(options.progress, "Importing " + dumps.name,
                        static_cast<double>(i) / static_cast<double>(dumps.files.size()));
        const std::string text = read_all_lines(file);
        if (i > 0 && i + 1 == dumps.files.size() && breaks_off(text)) {
            warnings.push_back(path_text(file) + ": the last dump is cut off and was left out");
            break;
        }
        detail::FrameRecord record =
            naming_file(file, [&] { return dump_frame(parse_whole(text), options, {}, decimals); });
        record.head.frame = dumps.files[i].number.value(is_hex);
        writer.append(track, std::move(record));
    }
    writer.finish();
    if (decimals.looks_rounded()) warnings.push_back(rounding_warning(dumps.shown));
    return warnings;
}

std::vector<std::string> Import::write(const std::filesystem::path& out, ChecksumReading wanted) {
    const std::filesystem::path& file = entries_.file();
    const ChecksumReading reading = checksums().allowed(wanted);
    DecimalsWatch decimals;
    Writer writer(out);
    if (const auto dump = entries_.dump()) {
        detail::TrackInfo info = imported_info({}, file);
        info.environment[source_key] = state_dump_source;
        info.state_schema = json_schema();
        writer.append(writer.add_track(info),
                      naming_file(file, [&] { return dump_frame(parse_whole(*dump), options_, reading, decimals); }));
    } else {
        parser_.read_checksums_as(reading);
        write_log(parser_, survey_, writer, options_.progress);
        decimals = parser_.decimals();
    }
    writer.finish();

    std::vector<std::string> warnings = survey_.warnings;
    warnings.insert(warnings.end(), entries_.warnings().begin(), entries_.warnings().end());
    if (decimals.looks_rounded()) warnings.push_back(rounding_warning(file));
    return warnings;
}

}  // namespace forkpoint::formats::jsonl
