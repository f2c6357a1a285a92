#include "core/state/line_diff.hpp"

#include <algorithm>
#include <forkpoint/detail/hash.hpp>
#include <map>
#include <numeric>

#include "core/state/line_matcher.hpp"
#include "core/state/outline.hpp"
#include "core/state/path.hpp"
#include "core/state/word_diff.hpp"
#include "core/state/words.hpp"

namespace forkpoint::detail {
namespace {

OutlineLine line_of(std::string_view block, std::uint32_t parent, std::uint32_t occurrence, bool is_literal) {
    const std::string_view text = take_line(block);
    return {text, hash_bytes(bytes_of(text)), parent, 0, occurrence, is_literal};
}

/// The order in which the blocks are compared.
std::vector<std::uint32_t> order_of(const Blocks& blocks, std::string_view path, const DiffOptions& options) {
    std::vector<std::uint32_t> order(blocks.size());
    std::iota(order.begin(), order.end(), 0U);
    if (matches_exactly(options.unordered, shown_path(path)))
        std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return blocks.text(index); });
    return order;
}

/// The sides that are lines, each as a list of them, and the column of each.
struct Outlines {
    std::vector<OutlineLines> lines;
    std::vector<std::size_t> columns;
};

/// A row of lines that differ.
struct Mismatch {
    /// For each side, as in Rows.
    std::vector<std::uint32_t> lines;
    /// For each side, how many of its lines came before.
    std::vector<std::uint32_t> places;
    std::size_t lines_below = 0;
    Change change = Change::value;
};

class LineDiffer {
public:
    LineDiffer(std::span<const Value> sides, const std::string& path, const DiffOptions& options, StateDiff& result)
        : sides_(sides), path_(path), options_(options), result_(result) {
        for (std::size_t column = 0; column < sides.size(); ++column) {
            const Value& side = sides[column];
            if (!side.is_lines()) continue;
            outlines_.columns.push_back(column);
            OutlineLines& lines = outlines_.lines.emplace_back();
            lines.reserve(std::ranges::count(side.lines(), '\n') + 1);
            if (side.is_block()) lines.push_back(line_of(side.lines(), Rows::none, 0, true));
            add_lines_below(side, side.is_block() ? 0 : Rows::none, path);
        }
        rows_ = match_lines(outlines_.lines);
    }

    void run() {
        // Those that some sides lack, by their heading and their text. The others may have them further down.
        std::multimap<std::uint64_t, std::size_t> lacking;
        std::vector<Mismatch> found;
        std::vector<std::uint32_t> places(outlines_.lines.size());
        for (std::size_t row = 0, end = 0; row < rows_.size() && !result_.truncated; row = end) {
            end = row + 1;
            if (!agrees(row)) {
                Mismatch next{{rows_[row].begin(), rows_[row].end()}, places};
                std::uint64_t content = 0;
                if (!rows_.complete(row)) {
                    next.change = Change::presence;
                    end = end_of_block(row, content);
                    next.lines_below = end - row - 1;
                }
                if (!is_ignored(next) &&
                    !(next.change == Change::presence && has_moved(next, content, lacking, found))) {
                    if (next.change == Change::presence) lacking.emplace(content, found.size());
                    result_.truncated = result_.fields.size() + found.size() >= options_.limit;
                    if (!result_.truncated) found.push_back(std::move(next));
                }
            }
            for (; row < end; ++row) {
                for (std::size_t side = 0; side < places.size(); ++side) places[side] += has(row, side) ? 1 : 0;
            }
        }
        report(found);
    }

private:
    void add_lines_below(const Value& value, std::uint32_t parent, const std::string& path) {
        OutlineLines& lines = outlines_.lines.back();
        const Blocks blocks(value);
        for (const std::uint32_t index : order_of(blocks, path, options_)) {
            const auto position = static_cast<std::uint32_t>(lines.size());
            lines.push_back(line_of(blocks.text(index), parent, blocks.occurrence(index), blocks.is_literal(index)));
            lines.back().end = position + 1;
            const Value block = Value::of_block(blocks.text(index));
            if (block.lines_below().empty()) continue;
            std::string below;
            if (!options_.unordered.empty()) append_label(below = path, blocks.label(index), Shape::object);
            add_lines_below(block, position, below);
        }
        if (parent != Rows::none) lines[parent].end = static_cast<std::uint32_t>(lines.size());
    }

    bool has(std::size_t row, std::size_t side) const { return rows_[row][side] != Rows::none; }
    const OutlineLine& line_at(std::size_t row, std::size_t side) const {
        return outlines_.lines[side][rows_[row][side]];
    }

    bool agrees(std::size_t row) const {
        if (!rows_.complete(row)) return false;
        for (std::size_t side = 1; side < outlines_.lines.size(); ++side) {
            if (line_at(row, side).text != line_at(row, 0).text) return false;
        }
        return true;
    }

    /// Passes over the rows below an incomplete one that the same sides lack. `content` stands for them all.
    std::size_t end_of_block(std::size_t first, std::uint64_t& content) const {
        const std::size_t side = rows_.first_side(first);
        const OutlineLine& heading = line_at(first, side);
        content = heading.parent == Rows::none ? 0 : outlines_.lines[side][heading.parent].token;
        const auto present = [](std::uint32_t line) { return line != Rows::none; };
        std::size_t row = first;
        for (; row < rows_.size() && std::ranges::equal(rows_[row], rows_[first], {}, present, present) &&
               rows_[row][side] < heading.end;
             ++row)
            content = hash_bytes(bytes_of(line_at(row, side).text), content);
        return row;
    }

    /// If an earlier mismatch lacks these very lines on just the sides that have them here, it takes them.
    static bool has_moved(const Mismatch& next, std::uint64_t content,
                          std::multimap<std::uint64_t, std::size_t>& lacking, std::vector<Mismatch>& found) {
        const auto entry = lacking.lower_bound(content);
        if (entry == lacking.end() || entry->first != content) return false;
        Mismatch& earlier = found[entry->second];
        const auto either = [](std::uint32_t a, std::uint32_t b) { return (a == Rows::none) != (b == Rows::none); };
        if (!std::ranges::equal(earlier.lines, next.lines, either)) return false;
        for (std::size_t side = 0; side < next.lines.size(); ++side)
            earlier.lines[side] = std::min(earlier.lines[side], next.lines[side]);
        earlier.change = Change::order;
        lacking.erase(entry);
        return true;
    }

    std::string path_of(std::size_t side, std::uint32_t position, bool numbered) const {
        if (position == Rows::none || (position == 0 && sides_[outlines_.columns[side]].is_block())) return path_;
        const OutlineLine& line = outlines_.lines[side][position];
        std::string path = path_of(side, line.parent, numbered);
        append_label(path, block_label(line.text, line.is_literal, numbered ? line.occurrence : 0), Shape::object);
        return path;
    }

    static std::size_t first_side(const Mismatch& mismatch) {
        return std::ranges::find_if(mismatch.lines, [](std::uint32_t line) { return line != Rows::none; }) -
               mismatch.lines.begin();
    }

    /// A pattern that names a line covers its namesakes too. It must fit on each side, or it could hide another line.
    bool is_ignored(const Mismatch& mismatch) const {
        if (options_.ignore.empty()) return false;
        const std::size_t first = first_side(mismatch);
        const std::string name = line_name(outlines_.lines[first][mismatch.lines[first]].text);
        for (std::size_t side = first; side < mismatch.lines.size(); ++side) {
            const std::uint32_t line = mismatch.lines[side];
            if (line == Rows::none || (side > first && line_name(outlines_.lines[side][line].text) == name)) continue;
            if (!matches_any(options_.ignore, path_of(side, line, true)) &&
                !matches_any(options_.ignore, path_of(side, line, false)))
                return false;
        }
        return true;
    }

    /// The position of a line in its text, which --unordered may have changed.
    std::uint32_t index_in_text(std::size_t side, std::uint32_t position) {
        if (options_.unordered.empty()) return position;
        std::vector<const char*>& starts = starts_[side];
        if (starts.empty()) {
            for (const OutlineLine& line : outlines_.lines[side]) starts.push_back(line.text.data());
            std::ranges::sort(starts);
        }
        return static_cast<std::uint32_t>(
            std::ranges::lower_bound(starts, outlines_.lines[side][position].text.data()) - starts.begin());
    }

    void report(const std::vector<Mismatch>& found) {
        for (const Mismatch& mismatch : found) {
            const std::size_t first = first_side(mismatch);
            const std::uint32_t position = mismatch.lines[first];
            LineDiff detail{result_.fields.size(), std::vector<LineSide>(sides_.size()),
                            outlines_.lines[first][position].end > position + 1, mismatch.lines_below};
            for (std::size_t side = 0; side < mismatch.lines.size(); ++side) {
                const std::uint32_t line = mismatch.lines[side];
                detail.sides[outlines_.columns[side]] =
                    line == Rows::none
                        ? LineSide{mismatch.places[side]}
                        : LineSide{index_in_text(side, line), std::string(outlines_.lines[side][line].text)};
            }
            FieldDiff& field = result_.fields.emplace_back(FieldDiff{path_of(first, position, true), mismatch.change});
            diff_words(detail.sides, field);
            result_.lines.push_back(std::move(detail));
        }
    }

    std::span<const Value> sides_;
    const std::string& path_;
    const DiffOptions& options_;
    StateDiff& result_;
    Outlines outlines_;
    Rows rows_;
    std::map<std::size_t, std::vector<const char*>> starts_;
};

}  // namespace

void diff_lines(std::span<const Value> sides, const std::string& path, const DiffOptions& options, StateDiff& result) {
    LineDiffer(sides, path, options, result).run();
}

std::vector<AlignedChild> align_blocks(std::span<const Value> sides, const std::string& path,
                                       const DiffOptions& options) {
    Outlines outlines;
    std::vector<std::pair<Blocks, std::vector<std::uint32_t>>> blocks;
    for (std::size_t column = 0; column < sides.size(); ++column) {
        if (!sides[column].is_lines()) continue;
        auto& [own, order] = blocks.emplace_back(Blocks(sides[column]), std::vector<std::uint32_t>());
        order = order_of(own, path, options);
        outlines.columns.push_back(column);
        OutlineLines& lines = outlines.lines.emplace_back();
        for (const std::uint32_t index : order)
            lines.push_back(line_of(own.text(index), Rows::none, 0, own.is_literal(index)));
    }
    const Rows rows = match_lines(outlines.lines);
    std::vector<AlignedChild> aligned(rows.size(), {{}, path, std::vector<Value>(sides.size())});
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t side = 0; side < blocks.size(); ++side) {
            if (rows[row][side] == Rows::none) continue;
            const std::uint32_t index = blocks[side].second[rows[row][side]];
            aligned[row].sides[outlines.columns[side]] = Value::of_block(blocks[side].first.text(index));
            if (aligned[row].label.empty()) aligned[row].label = blocks[side].first.label(index);
        }
        append_label(aligned[row].path, aligned[row].label, Shape::object);
    }
    return aligned;
}

}  // namespace forkpoint::detail
