#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace forkpoint::detail {

/// Deletes a game's old recordings from its folder, the oldest first and those with an alarm last. It takes only a
/// file that has the name which the recorder gave it, is of the same game, and is not being written.
class FolderBudget {
public:
    FolderBudget(std::filesystem::path recording, std::string game, std::uint64_t max_bytes);

    /// Makes room for the recording as it is now. What cannot be deleted stays.
    void enforce();

private:
    struct Old {
        std::filesystem::path path;
        /// With the files that belong to it.
        std::uint64_t bytes = 0;
        bool has_alarm = false;
    };

    /// Opens each file, and leaves those that may be deleted, the first to go last.
    void sort_out();

    std::filesystem::path recording_;
    std::string game_;
    std::uint64_t max_bytes_;
    std::vector<Old> old_;
    std::uint64_t old_bytes_ = 0;
    bool sorted_out_ = false;
};

}  // namespace forkpoint::detail
