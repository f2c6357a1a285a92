#include "recorder/pipeline/folder_budget.hpp"

#include <algorithm>

#include "formats/base/claim.hpp"
#include "formats/recording/companions.hpp"
#include "formats/recording/glance.hpp"
#include "recorder/pipeline/destination.hpp"

namespace forkpoint::detail {
namespace {

namespace fs = std::filesystem;

/// The recording comes first: a journal must not go before its file does.
std::vector<fs::path> files_of(const fs::path& recording) {
    std::vector<fs::path> files{recording};
    for (const std::string_view suffix : formats::companion_suffixes) files.push_back(fs::path(recording) += suffix);
    return files;
}

std::uint64_t size_or_zero(const fs::path& file) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(file, error);
    return error ? 0 : size;
}

}  // namespace

FolderBudget::FolderBudget(fs::path recording, std::string game, std::uint64_t max_bytes)
    : recording_(std::move(recording)), game_(std::move(game)), max_bytes_(max_bytes) {
    std::error_code error;
    for (fs::directory_iterator entry(recording_.parent_path(), error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->path() == recording_ || !is_named_by_time(entry->path()) ||
            !fs::is_regular_file(entry->symlink_status(ignored)))
            continue;
        Old& old = old_.emplace_back(Old{entry->path()});
        for (const fs::path& file : files_of(old.path)) old.bytes += size_or_zero(file);
        old_bytes_ += old.bytes;
    }
}

void FolderBudget::sort_out() {
    std::vector<Old> own;
    old_bytes_ = 0;
    for (Old& old : old_) {
        // The queue file is asked first, as closing a handle of a recording ends this process's locks on it.
        if (formats::is_being_written(queue_file_of(old.path)) || formats::is_being_written(old.path)) continue;
        const std::optional<formats::Glance> glance = formats::glance_at(old.path);
        if (!glance || glance->game != game_ || !has_its_given_name(old.path, glance->peer)) continue;
        old.has_alarm = glance->has_alarm;
        old_bytes_ += own.emplace_back(std::move(old)).bytes;
    }
    std::ranges::sort(own, std::greater(), [](const Old& old) { return std::pair(old.has_alarm, old.path.stem()); });
    old_ = std::move(own);
    sorted_out_ = true;
}

void FolderBudget::enforce() {
    const std::uint64_t own = size_or_zero(recording_);
    if (old_bytes_ + own > max_bytes_ && !sorted_out_) sort_out();
    for (; !old_.empty() && old_bytes_ + own > max_bytes_; old_.pop_back()) {
        std::error_code error;
        for (const fs::path& file : files_of(old_.back().path)) {
            if (!error) fs::remove(file, error);
        }
        old_bytes_ -= old_.back().bytes;
    }
}

}  // namespace forkpoint::detail
