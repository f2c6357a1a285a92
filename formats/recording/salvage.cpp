#include "formats/recording/salvage.hpp"

#include <bit>

#include "formats/base/path_text.hpp"
#include "formats/codec/bytes.hpp"
#include "formats/recording/page_scan.hpp"
#include "formats/recording/source.hpp"
#include "formats/recording/tail.hpp"

namespace forkpoint::formats::recording {
namespace {

/// Where SQLite's header says how many bytes at the end of each page are reserved.
constexpr std::size_t header_reserved_bytes = 20;

/// Sorts the rows that a scan finds into a new database. Free pages hold old versions of the rows that commits
/// rewrite, so of each row the one that has come furthest is kept.
class Rebuilder {
public:
    Rebuilder(Database& database, std::uintmax_t file_bytes) : database_(database), file_bytes_(file_bytes) {}

    void offer(Row& found) {
        salvage_tail_row(database_, found);
        for (std::size_t i = 0; i < numbered_tables; ++i) {
            const auto table = static_cast<Table>(i);
            const std::size_t columns = column_count(table);
            if (found.size() <= columns) continue;
            Row row(found.begin(), found.begin() + static_cast<std::ptrdiff_t>(columns) + 1);
            if (!verify_row(table, row)) continue;
            damage_in([&] { keep(table, row); });
            return;
        }
    }

    bool has_tracks() const { return seen_[Table::tracks] != 0 && !other_format_; }

    /// Spans are made from the blocks, which say where they belong, so that losing the index loses no frames.
    void finish() {
        for (const auto& [id, block] : blocks_) add_to_span(block);
        for (auto& [id, span] : spans_) {
            if (span.blocks[codec::Codec::heads] != 0) put_row(database_, Table::spans, span.row());
        }
        for (const auto& [id, progress] : progress_) put_row(database_, Table::progress, progress.row());
        // A count that no file of this size can reach would have the result refused.
        for (std::int64_t& count : seen_.counts) count = std::min(count, static_cast<std::int64_t>(file_bytes_ / 16));
        put_manifest(database_, seen_);
    }

private:
    void keep(Table table, Row& row) {
        const std::int64_t id = Cells(row).integer32();
        if (table == Table::manifest) {
            other_format_ = other_format_ || Cells(row, 1).integer() > format_version;
            const Manifest stated = Manifest::from(row);
            seen_.format = std::max(seen_.format, stated.format);
            for (std::size_t i = 0; i < counted_tables; ++i) count(static_cast<Table>(i), stated.counts[i]);
        } else if (table == Table::progress) {
            const TrackProgress found = TrackProgress::from(row);
            TrackProgress& kept = progress_.try_emplace(id, found).first->second;
            if (reach(found) > reach(kept)) kept = found;
        } else if (table == Table::spans) {
            previous_[id] = Span::from(row).previous;
        } else if (table == Table::blocks) {
            keep_block(Block::from(row));
        } else {
            count(table, id);
            put_row(database_, table, std::move(row));
        }
    }

    static std::pair<Frame, bool> reach(const TrackProgress& progress) {
        return {progress.frames ? progress.frames->last : INT64_MIN, progress.complete};
    }

    void count(Table table, std::int64_t id) { seen_[table] = std::max(seen_[table], id); }

    void keep_block(Block block) {
        const auto kept = blocks_.find(block.id);
        // A block as it was before it was thinned holds more.
        const auto worth = [](const Block& each) { return std::pair(each.frames.last, -each.codec); };
        if (kept != blocks_.end() && worth(kept->second) >= worth(block)) return;
        blocks_[block.id] = {block.id, block.track, block.timeline, block.span, block.frames, block.codec};
        put_row(database_, Table::blocks, std::move(block).row());
    }

    void add_to_span(const Block& block) {
        const auto which = std::ranges::find_if(all_codecs, [&](codec::Codec each) { return block.holds(each); });
        if (block.span == 0 || which == all_codecs.end()) return;
        count(Table::spans, block.span);
        Span& span = spans_.try_emplace(block.span, Span{block.span, block.track, block.frames}).first->second;
        // An interrupted commit may have rewritten only some of a span's blocks.
        span.frames.last = std::min(span.frames.last, block.frames.last);
        span.previous = previous_.contains(span.id) ? previous_.at(span.id) : span.frames.first - 1;
        span.blocks[*which] = block.id;
    }

    Database& database_;
    std::uintmax_t file_bytes_;
    bool other_format_ = false;
    Manifest seen_;
    std::map<std::int64_t, Block> blocks_;  ///< Without their data.
    std::map<std::int64_t, Span> spans_;
    std::map<std::int64_t, std::optional<Frame>> previous_;
    std::map<std::int64_t, TrackProgress> progress_;
};

}  // namespace

bool salvage(File& file, const std::filesystem::path& out, const Progress& progress) {
    Database database(out, path_text(out), Database::Access::write);
    create_tables(database);
    Rebuilder rebuilder(database, file.size());
    database.transaction([&] {
        const auto offer = [&](Row& row) { rebuilder.offer(row); };
        // The header may be what is damaged, so our own form of page comes first.
        scan_pages(file.path(), page_bytes, offer, progress);
        const auto header = file.database().header();
        const std::size_t stated = stated_page_bytes(header);
        const std::size_t size = stated >= 512 && std::has_single_bit(stated) ? stated : page_bytes;
        const std::size_t reserved = big_endian(header, header_reserved_bytes, 1);
        if (size != page_bytes || reserved != 0) {
            scan_pages(file.path(), size, offer, progress, reserved);
        }
        rebuilder.finish();
    });
    return rebuilder.has_tracks();
}

}  // namespace forkpoint::formats::recording
