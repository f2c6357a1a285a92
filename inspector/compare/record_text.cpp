// The records of a tick in words.

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "core/state/children.hpp"
#include "formats/base/hex_word.hpp"
#include "inspector/compare/states.hpp"
#include "inspector/model/wording.hpp"

namespace forkpoint::analysis {
namespace {

using detail::RecordKind;
using detail::TickRecord;

std::string subject_of(const TickRecord& record) {
    if (record.kind == RecordKind::query)
        return fmt::format("{} of {}", record.name.empty() ? "query" : record.name, describe_player(record.player));
    if (record.kind != RecordKind::draw)
        return fmt::format("{} {}", name_of(record.kind), detail::quoted_text(record.name));
    const std::string call = record.bound == 0 ? "draw next()" : fmt::format("draw below({})", record.bound);
    return is_outside_draw(record) ? call + " before the tick" : call;
}

/// The first field in which the records' data differ, if that is below the root.
std::optional<FieldDiff> first_inner_difference(const AlignedRecord& row) {
    std::vector<detail::Value> values(row.sides.size());
    for (std::size_t side = 0; side < values.size(); ++side) {
        const auto& record = row.sides[side];
        if (!record) continue;
        if (!record->schema) return std::nullopt;
        const auto value = detail::Value::open(*record->schema, record->data);
        if (!value) return std::nullopt;
        values[side] = *value;
    }
    std::vector<FieldDiff> fields = diff_known(values, {.limit = 1}).fields;
    if (fields.empty() || fields[0].path == detail::root_name) return std::nullopt;
    if (fields[0].path.starts_with(std::string(detail::root_name) + '['))
        fields[0].path.erase(0, detail::root_name.size());
    return std::move(fields[0]);
}

}  // namespace

std::string describe(const TickRecord& record) {
    const std::string subject = subject_of(record);
    if (record.kind == RecordKind::draw)
        return fmt::format("{} = {}", subject, record.bound == 0 ? record.value : record.value % record.bound);
    if (record.kind == RecordKind::checkpoint && record.data.empty())
        return fmt::format("{} = hash {}", subject, formats::hex_word(record.value));
    const std::string data = detail::describe(record.schema, record.data);
    if (record.kind == RecordKind::event) return record.data.empty() ? subject : subject + ' ' + data;
    if (record.kind != RecordKind::hint) return fmt::format("{} = {}", subject, data);
    return fmt::format("{} at {:.3f} s = {}", subject, std::bit_cast<double>(record.value), data);
}

std::string describe_subject(const AlignedRecord& row) {
    const std::optional<FieldDiff> field = row.agrees ? std::nullopt : first_inner_difference(row);
    return fmt::format("{}{} = ", subject_of(first_record(row)), field ? ", " + field->path : "");
}

std::vector<std::string> describe_sides(const AlignedRecord& row) {
    const std::optional<FieldDiff> field = row.agrees ? std::nullopt : first_inner_difference(row);
    std::vector<std::string> texts(row.sides.size());
    for (std::size_t side = 0; side < texts.size(); ++side) {
        const auto& record = row.sides[side];
        if (!record) continue;
        texts[side] =
            field ? fmt::format("{}, {} = {}", subject_of(*record), field->path, field->values[side].value_or("absent"))
                  : describe(*record);
        // A query's arguments and a generator's whole output are not in the text, so they are added where they differ.
        const bool hidden = std::any_of(row.sides.begin(), row.sides.end(), [&](const auto& other) {
            return other && other->value != record->value &&
                   (record->kind == RecordKind::query || describe(*other) == describe(*record));
        });
        if (hidden && record->kind == RecordKind::query)
            texts[side] += fmt::format(" (arguments with hash {:04x})", record->value >> 48);
        if (hidden && record->kind == RecordKind::draw) texts[side] += fmt::format(" (from {})", record->value);
    }
    return texts;
}

}  // namespace forkpoint::analysis
