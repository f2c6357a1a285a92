#include "formats/codec/block.hpp"
#include "formats/codec/bytes.hpp"
#include "formats/export/export.hpp"
#include "formats/job/replay_job.hpp"
#include "formats/json/state_text.hpp"
#include "formats/open/open.hpp"
#include "formats/recording/integrity.hpp"
#include "formats/recording/writer.hpp"
#include "tests/formats/recording/fixtures/listing.hpp"
#include "tests/formats/recording/fixtures/match.hpp"
#include "tests/formats/recording/fixtures/tamper.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/support/scratch.hpp"

namespace forkpoint::test {
namespace {

using formats::recording::Row;
using formats::recording::Table;

/// Two spans, a relayed copy of part of them, and a row in every table.
void write_small_recording(const std::filesystem::path& path) {
    Match match = make_match(1, 253, 6);
    match.gaps = {{{240, 252}, false, "lost"}};
    write_matches(path, {match, part_of(match, {255, 256}, detail::Origin::relayed)});
}

/// An unfinished track, whose last frames are in the tail.
void write_open_recording(const std::filesystem::path& path) {
    Match match = make_match(1, 253, 6);
    formats::Writer writer(path);
    const auto track = writer.add_track(match.info);
    writer.append(track, std::move(match.frames.front()));
    std::vector<const detail::FrameRecord*> tail;
    for (std::size_t i = 1; i < match.frames.size(); ++i) tail.push_back(&match.frames[i]);
    writer.commit(track, tail);
}

/// Table, id, column and a little-endian word.
constexpr std::size_t change_bytes = 11;

/// A number becomes the word. In text, and in a block's content, the word gives a place and a byte to put there.
void change_cell(Row& row, std::size_t column, std::uint64_t word) {
    const auto poke = [&](std::span<std::byte> bytes) {
        if (!bytes.empty()) bytes[(word >> 8) % bytes.size()] = static_cast<std::byte>(word);
    };
    if (auto* text = std::get_if<std::string>(&row[column])) {
        poke(std::as_writable_bytes(std::span(*text)));
    } else if (auto* data = std::get_if<Bytes>(&row[column])) {
        formats::codec::Packed packed{.data = *data};
        packed.size = static_cast<std::size_t>(std::get<std::int64_t>(row[column - 1]));
        Bytes content = formats::codec::expand(packed);
        poke(content);
        *data = formats::codec::compress(content).data;
    } else {
        row[column] = static_cast<std::int64_t>(word);
    }
}

bool run_rows(ByteView input) {
    constexpr std::size_t most_changes = 8;
    static const std::string sound = [] {
        const Scratch scratch;
        write_small_recording(scratch / "sound");
        return read_file(scratch / "sound");
    }();
    static const std::string unfinished = [] {
        const Scratch scratch;
        write_open_recording(scratch / "open");
        return read_file(scratch / "open");
    }();
    const bool of_tail = input.size() % change_bytes == 2;
    const Scratch scratch;
    const std::filesystem::path path = scratch / "forged";
    write_file(path, of_tail ? unfinished : sound);
    for (std::size_t i = 0; i < std::min(input.size() / change_bytes, most_changes); ++i) {
        const auto byte = [&](std::size_t at) { return static_cast<std::size_t>(input[i * change_bytes + at]); };
        const auto table = of_tail ? Table::tail : static_cast<Table>(byte(0) % formats::recording::numbered_tables);
        const std::size_t rows = std::stoul(Sql(path)("SELECT count(*) FROM " + std::string(name_of(table))));
        const auto word = formats::codec::load<std::uint64_t>(&input[i * change_bytes + 3]);
        const Status forged = failure_of([&] {
            forge(path, table, static_cast<std::int64_t>(byte(1) % rows + 1),
                  [&](Row& row) { change_cell(row, byte(2) % (row.size() - 1) + 1, word); });
        });
        if (!forged) return false;
    }
    // It costs more than all the rest.
    if (input.size() % change_bytes == 1) {
        (void)failure_of([&] { formats::recover_recording(path, scratch / "recovered"); });
    }
    bool whole = false;
    (void)failure_of([&] { whole = formats::check_recording(path).findings.empty(); });
    (void)failure_of([&] {
        for (const formats::Track& track : formats::open_recording(path)) {
            listing(track);
            track.state_ranges();
        }
    });
    return whole;
}

std::vector<Bytes> row_seeds() {
    // Each sets a note's frame, which leaves the file sound.
    Bytes change(change_bytes);
    change[0] = static_cast<std::byte>(Table::notes);
    change[2] = std::byte{1};
    Bytes three;
    for (int i = 0; i < 3; ++i) formats::codec::put_raw(three, change);
    three.emplace_back();
    // This one sets the moment of the tail's first row.
    Bytes tail(change_bytes + 2);
    return {change, three, tail};
}

std::string final_heads(const formats::Track& track) {
    std::string text;
    for (const detail::FrameHead& head : track.heads(whole_track)) {
        if (head.final && (head.hash || head.checksum)) text += listing(detail::FrameRecord{.head = head});
    }
    return text;
}

void parse_as_a_state(std::string_view text) {
    detail::Encoder encoder;
    Bytes state;
    Bytes numbers;
    if (!formats::json::encode_text(text, encoder, state, numbers)) return;
    const std::optional<std::string> restored = formats::json::decode_text(state, numbers);
    Bytes again;
    require_promise(restored && formats::json::encode_text(*restored, encoder, again, numbers) && again == state,
                    "a replay gets text that gives the same state");
}

bool run_lines(ByteView input) {
    parse_as_a_state(detail::text_of(input));
    const Scratch scratch;
    write_file(scratch / "log.json", detail::text_of(input));
    formats::Tracks tracks;
    if (!failure_of([&] { tracks = formats::open_tracks({scratch / "log.json"}); })) return false;
    const formats::Track& track = tracks.at(0);
    require_promise(formats::check_recording(track.recording()).findings.empty(), "an import is a sound recording");
    const std::string heads = final_heads(track);
    if (heads.empty()) return true;
    formats::export_json_lines(track, scratch / "again.jsonl");
    require_promise(final_heads(formats::open_tracks({scratch / "again.jsonl"}).at(0)) == heads,
                    "an export imports to the same final frames");
    return true;
}

std::vector<Bytes> line_seeds() {
    const Scratch scratch;
    write_small_recording(scratch / "match");
    formats::export_json_lines(formats::open_recording(scratch / "match").at(0), scratch / "typed", {253, 254});
    return {owned(read_file(scratch / "typed")),
            owned(R"({"forkpoint":1,"peer":"A","game":"g","tick_rate":60,"prediction_window":1,"options":{"a":2}}
{"frame":0,"state":{"units":[{"id":17,"hp":1e2}],"z":-0.0},"inputs":[{"left":true},{}],"events":[],"checksum":"9f3a"}
{"frame":1,"state":{"units":[],"big":18446744073709551615},"events":[{"name":"hit"},"\u00e9"]}
{"frame":1,"state":[null,2.5],"confirmed":1}
{"frame":4,"checksum":7}
)"),
            owned(R"({"forkpoint":1,"schema":{"element":{"kind":"float","width":4},"kind":"list"}}
{"frame":0,"state":[1.5,"NaN"]}
)"),
            owned(R"([{"frame":70,"state":[NaN,-Infinity,1e400,0.3333333333333333333333333333],"checksum":"1234"},
{"frame":71,"state":{"a":"\ud83d\ud83d\ude00","a":1},"checksum":-1},{"frame":0,"checksum":"-1"},{"frame":71,"state":1}])"),
            owned(std::string_view("\xFF\xFE[\0\"\0\x3D\xD8\0\xDE\"\0]\0\n\0", 16)),
            owned(R"({"forkpoint":1,"schema":{"kind":"json"},"notes":[{"frame":0,"kind":"alarm"}],"conflicts":[[)"
                  R"({"frame":1,"state":1,"used":[0]},{"frame":1,"state":2,"used":[0]}]]}
{"frame":1,"state":1}
)"),
            owned("{\n\"hp\": [1, {\"id\": 2}]\n}")};
}

bool run_job(ByteView input) {
    static const Scratch scratch;
    write_file(scratch / "job", detail::text_of(input));
    write_file(scratch / "job.status", detail::text_of(input));
    const bool is_status = formats::read_replay_status(scratch / "job").has_value();
    formats::ReplayJob job;
    if (!failure_of([&] { job = formats::read_replay_job(scratch / "job"); })) return is_status;
    formats::write_replay_job(scratch / "first", job);
    formats::write_replay_job(scratch / "second", formats::read_replay_job(scratch / "first"));
    require_promise(read_file(scratch / "first") == read_file(scratch / "second"), "a job reads back as written");
    return true;
}

std::vector<Bytes> job_seeds() {
    const Scratch scratch;
    formats::write_replay_job(scratch / "job", {.recording = "a.fprec",
                                                .track = "A",
                                                .lenders = {"b.fprec"},
                                                .output = "out.fprec",
                                                .variation = {.mode = formats::ReplayMode::cold,
                                                              .until = 50,
                                                              .seat = std::vector<Player>{1},
                                                              .options_of = "B",
                                                              .pause_at = 40,
                                                              .break_at = 41},
                                                .detail = formats::FrameRange{30, 45}});
    formats::write_replay_status(scratch / "job", {.frame = 3, .until = 50});
    return {owned(read_file(scratch / "job")), owned(read_file(scratch / "job.status"))};
}

}  // namespace

const FuzzTarget rows_target{run_rows, row_seeds};
const FuzzTarget lines_target{run_lines, line_seeds};
const FuzzTarget job_target{run_job, job_seeds};

}  // namespace forkpoint::test
