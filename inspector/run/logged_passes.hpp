#pragma once

#include "formats/import/line_parser.hpp"

namespace forkpoint::analysis {

/// What a game logged during a replay, read as its own log was.
class LoggedPasses {
public:
    /// Both throw formats::Error for a malformed line. A last line that breaks off is left out.
    LoggedPasses(const std::filesystem::path& file, const formats::Track& original);
    ~LoggedPasses();

    /// Null if the game wrote none.
    const formats::LogHeader* header() const { return header_.get(); }
    bool has_states() const { return has_states_; }
    bool has_records() const { return has_records_; }
    /// Visits each line that has inputs, with what a line beside it adds to its frame.
    void for_each(const std::function<void(formats::FrameLine)>& visit);

private:
    struct Reader;
    std::unique_ptr<Reader> reader_;
    std::shared_ptr<const formats::LogHeader> header_;
    bool has_states_ = false;
    bool has_records_ = false;
    std::int64_t last_position_ = -1;
};

}  // namespace forkpoint::analysis
