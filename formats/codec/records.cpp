#include "formats/codec/records.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "formats/codec/bytes.hpp"

namespace forkpoint::formats::codec {
namespace {

using detail::RecordKind;
using detail::TickRecord;

constexpr std::size_t pass_weight = 32;
constexpr std::size_t record_weight = 128;
constexpr std::size_t draw_search_depth = 2048;

/// The low bits of a record's tag. The pattern's number stands above them.
enum RecordTag : std::uint32_t {
    value_repeats = 0,
    value_follows_last_draw = 1,
    value_follows_earlier_draw = 2,
    value_given = 3,
    value_bits = 3,
    bound_given = 4,
    data_given = 8,
    pattern_unit = 16,
};

/// Part of the file format, whatever becomes of the generator that games use.
std::uint64_t draw_after(std::uint64_t value) {
    value ^= value << 13;
    value ^= value >> 7;
    return value ^ (value << 17);
}

bool same_pattern(const TickRecord& a, const TickRecord& b) {
    return a.kind == b.kind && a.player == b.player && a.name == b.name &&
           (a.site == b.site || (a.site && b.site && *a.site == *b.site)) &&
           (a.schema == b.schema || (a.schema && b.schema && a.schema->text_hash() == b.schema->text_hash()));
}

}  // namespace

std::size_t records_weight(const detail::FrameRecord& frame) {
    std::size_t passes = 0;
    std::size_t weight = 0;
    for (const detail::Step& step : frame.steps) {
        if (step.kind != detail::StepKind::pass) continue;
        ++passes;
        for (const TickRecord& record : step.records) weight += record_weight + record.name.size() + record.data.size();
    }
    return weight == 0 ? 0 : weight + passes * pass_weight;
}

void RecordsEncoder::add(const detail::FrameRecord& frame, LabelNumbers& labels) {
    const auto is_pass = [](const detail::Step& step) { return step.kind == detail::StepKind::pass; };
    put_number(out_, std::count_if(frame.steps.begin(), frame.steps.end(), is_pass));
    for (const detail::Step& step : frame.steps) {
        if (!is_pass(step)) continue;
        put_number(out_, step.records.size());
        for (const TickRecord& record : step.records) add_record(record, labels);
    }
}

void RecordsEncoder::add_record(const TickRecord& record, LabelNumbers& labels) {
    const std::size_t number = find_pattern(record);
    const bool fresh = number == patterns_.size();
    if (fresh) patterns_.push_back({record.kind, record.site, record.name, record.player, 0, 0, record.schema});
    TickRecord& last = patterns_[number];

    const std::size_t back = record.kind == RecordKind::draw ? find_draw(record.value) : 0;
    std::uint32_t value_coding = record.value == last.value ? value_repeats : value_given;
    if (back != 0) value_coding = back == 1 ? value_follows_last_draw : value_follows_earlier_draw;
    std::uint64_t tag = number * pattern_unit + value_coding;
    if (record.bound != last.bound) tag |= bound_given;
    if (record.data != last.data) tag |= data_given;

    put_number(out_, tag);
    if (fresh) {
        put_number(out_, static_cast<std::uint64_t>(record.kind));
        put_number(out_, labels.of(record.site));
        put_string(out_, detail::bytes_of(record.name));
        put_number(out_, record.player);
        put_number(out_, labels.of(record.schema));
    }
    if (value_coding == value_follows_earlier_draw) put_number(out_, back);
    if (value_coding == value_given) put_word(out_, record.value);
    if (tag & bound_given) put_number(out_, record.bound);
    if (tag & data_given) {
        put_string(out_, record.data);
        last.data = record.data;
    }
    last.value = record.value;
    last.bound = record.bound;
    if (record.kind == RecordKind::draw) successors_.push_back(draw_after(record.value));
}

std::size_t RecordsEncoder::find_pattern(const TickRecord& record) {
    std::size_t key = record.name.empty() ? 0 : std::hash<std::string>()(record.name);
    key += std::size_t{record.player} * 65599 + (record.site ? record.site->line : 0);
    for (auto [entry, end] = pattern_index_.equal_range(key); entry != end; ++entry) {
        if (same_pattern(patterns_[entry->second], record)) return entry->second;
    }
    pattern_index_.emplace(key, patterns_.size());
    return patterns_.size();
}

std::size_t RecordsEncoder::find_draw(std::uint64_t value) const {
    const std::size_t depth = std::min(successors_.size(), draw_search_depth);
    for (std::size_t back = 1; back <= depth; ++back) {
        if (successors_[successors_.size() - back] == value) return back;
    }
    return 0;
}

/// What carries on through a block while it is read.
struct RecordsBlock::Parser {
    void entry() {
        const std::uint64_t passes = in.number(in.remaining());
        in.weigh(passes * pass_weight);
        for (std::uint64_t pass = 0; pass < passes; ++pass) {
            const std::uint64_t count = in.number(in.remaining());
            in.weigh(count * record_weight);
            for (std::uint64_t i = 0; i < count; ++i) block.records_.push_back(record());
            block.pass_starts_.push_back(block.records_.size());
        }
        block.entry_starts_.push_back(block.pass_starts_.size() - 1);
    }

    const Brief& record() {
        const std::uint64_t tag = in.number(last.size() * pattern_unit + pattern_unit - 1);
        if (tag / pattern_unit == last.size()) read_pattern();
        Brief& brief = last[tag / pattern_unit];
        switch (tag & value_bits) {
            case value_follows_last_draw: brief.value = following(1); break;
            case value_follows_earlier_draw: brief.value = following(in.number()); break;
            case value_given: brief.value = in.word(); break;
            default: break;
        }
        if (tag & bound_given) brief.bound = in.number();
        if (tag & data_given) {
            brief.data = static_cast<std::uint32_t>(block.data_.size());
            block.data_.push_back(in.string());
        }
        const TickRecord& pattern = block.patterns_[brief.pattern];
        if (pattern.kind == RecordKind::draw) draws.push_back(brief.value);
        in.weigh(pattern.name.size() + block.data_[brief.data].size());
        return brief;
    }

    void read_pattern() {
        last.push_back({.pattern = static_cast<std::uint32_t>(last.size())});
        TickRecord& pattern = block.patterns_.emplace_back();
        pattern.kind = static_cast<RecordKind>(in.number(static_cast<std::uint64_t>(RecordKind::hint)));
        pattern.site = labels.site(in.number());
        pattern.name = detail::text_of(in.string());
        pattern.player = in.number32();
        pattern.schema = labels.schema(in.number());
    }

    std::uint64_t following(std::uint64_t back) const {
        if (back == 0 || back > draws.size()) malformed("a draw follows one that is not there");
        return draw_after(draws[draws.size() - back]);
    }

    RecordsBlock& block;
    Reader in;
    const Labels& labels;
    std::vector<Brief> last;  ///< Of each pattern.
    std::vector<std::uint64_t> draws;
};

RecordsBlock::RecordsBlock(Bytes content, std::size_t count, const Labels& labels) : content_(std::move(content)) {
    Parser parser{*this, Reader(content_), labels};
    // A record takes at least a byte.
    records_.reserve(std::min(content_.size(), max_block_weight / record_weight));
    for (std::size_t i = 0; i < count; ++i) parser.entry();
}

RecordsEntry RecordsBlock::entry(std::size_t index) const {
    RecordsEntry entry;
    for (std::size_t pass = entry_starts_.at(index); pass < entry_starts_.at(index + 1); ++pass) {
        std::vector<TickRecord>& records = entry.emplace_back();
        records.reserve(pass_starts_[pass + 1] - pass_starts_[pass]);
        for (std::size_t i = pass_starts_[pass]; i < pass_starts_[pass + 1]; ++i) {
            const Brief& brief = records_[i];
            TickRecord& record = records.emplace_back(patterns_[brief.pattern]);
            record.value = brief.value;
            record.bound = brief.bound;
            record.data.assign(data_[brief.data].begin(), data_[brief.data].end());
        }
    }
    return entry;
}

}  // namespace forkpoint::formats::codec
