#include "formats/text/pass_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <forkpoint/detail/hash.hpp>

#include "core/state/outline.hpp"
#include "core/state/words.hpp"
#include "formats/base/error.hpp"

namespace forkpoint::formats::text {
namespace {

constexpr std::size_t part_bytes = std::size_t{16} << 20;
constexpr std::size_t longest_marker = 256;

/// A part ends before a line that the other log has too, so that one more line does not shift all later parts.
bool ends_a_part(std::size_t size, std::string_view line) {
    if (size < part_bytes) return false;
    const bool stands_out = detail::hash_bytes(detail::bytes_of(line)) % 64 == 0;
    return (stands_out && (detail::depth_of(line) <= 0 || size >= part_bytes / 8 * 9)) || size >= part_bytes / 4 * 5;
}

FrameNumber frame_number_of(std::string_view spelling) {
    if (const std::optional<FrameNumber> number = FrameNumber::read(spelling)) return *number;
    throw Error(Code::invalid_argument,
                fmt::format("{} is no frame number: that is a whole number from 0, of at most 15 digits",
                            detail::quoted_text(spelling.substr(0, 40))));
}

}  // namespace

void PassBuilder::begin_file(std::string name) {
    leave_frames();
    places_.file = std::move(name);
}

void PassBuilder::leave_frames() {
    settle_bare_marker();
    end_pass();
}

void PassBuilder::begin_pass(FrameNumber number, std::string_view spelling) {
    const bool begins_match =
        has_rollbacks_ && is_open_ && number.digits <= first_digits_ && (saw_header_ || drop_header());
    end_pass();
    if (begins_match || !first_digits_) first_digits_ = number.digits;
    pass_ = {.digits = number.digits, .begins_match = begins_match ? 1U : 0U};
    places_.spelling = spelling;
    is_hex_ = is_hex_ || number.is_hex;
    is_open_ = true;
    saw_header_ = false;
}

void PassBuilder::begin_parts() {
    in_parts_ = is_open_ = true;
}

void PassBuilder::add(std::string_view lines, std::int64_t number) {
    if (lines.empty()) return;
    if (bare_marker_) {
        begin_pass(bare_marker_->number, bare_marker_->spelling);
        bare_marker_.reset();
    }
    if (in_parts_ && ends_a_part(lines_.size(), lines)) {
        end_pass();
        pass_.digits = frame_number_of(std::to_string(spool_.count())).digits;
        is_open_ = true;
    }
    if (is_open_) return append(lines, number);
    if (header_name_.empty() && !first_digits_) header_name_ = detail::first_word(lines);
}

void PassBuilder::add_marked(std::string_view spelling, std::string_view raw, std::string_view lines,
                             std::int64_t number) {
    const bool goes_on = is_open_ && spelling == places_.spelling;
    const FrameNumber frame = goes_on ? FrameNumber{pass_.digits} : frame_number_of(spelling);
    settle_bare_marker();
    const bool is_same_frame = is_open_ && frame.digits == pass_.digits;
    if (lines.empty()) {
        if (is_same_frame && !(has_rollbacks_ && opener_.empty() && is_cut_marker(raw, {}))) return;
        bare_marker_ = {frame, std::string(spelling)};
        last_marker_ = raw.substr(0, longest_marker);
        return;
    }
    if (!is_same_frame || (has_rollbacks_ && lines == opener_)) {
        begin_pass(frame, spelling);
        last_marker_ = raw.substr(0, longest_marker);
    }
    if (opener_.empty()) opener_ = lines;
    markers_have_content_ = true;
    append(lines, number);
}

void PassBuilder::settle_bare_marker() {
    // Where the frames' own lines have numbers, it was only a remark about a frame.
    if (bare_marker_ && !markers_have_content_) begin_pass(bare_marker_->number, bare_marker_->spelling);
    bare_marker_.reset();
}

bool PassBuilder::is_cut_marker(std::string_view raw, std::optional<std::string_view> spelling) const {
    if (spelling) return raw.ends_with(*spelling) && spelling->size() < places_.spelling.size();
    std::string_view whole = last_marker_;
    const auto skip_digits = [](std::string_view& text) {
        text.remove_prefix(std::min(text.find_first_not_of("0123456789"), text.size()));
    };
    for (raw = raw.substr(0, longest_marker / 2); skip_digits(raw), skip_digits(whole), !raw.empty();) {
        if (!whole.starts_with(raw[0])) return false;
        raw.remove_prefix(1);
        whole.remove_prefix(1);
    }
    return !last_marker_.empty();
}

void PassBuilder::append(std::string_view lines, std::int64_t number) {
    if (lines_.size() + lines.size() + 8 > detail::max_state_bytes) {
        throw Error(Code::limit, fmt::format("frame {} has more lines than the limit of {} MiB", places_.spelling,
                                             detail::max_state_bytes >> 20));
    }
    lines_ += lines;
    if (lines.back() == '\n')
        return void(places_.numbers.insert(places_.numbers.end(), std::ranges::count(lines, '\n'), number));
    lines_ += '\n';
    places_.numbers.push_back(number);
}

bool PassBuilder::drop_header() {
    if (header_name_.empty()) return false;
    const auto find_header = [&](std::string_view text) {
        std::string_view rest = text;
        // A pass begins with a line of its own.
        for (detail::take_line(rest); !rest.empty(); detail::take_line(rest)) {
            if (detail::first_word(rest.substr(0, rest.find('\n'))) == header_name_) return text.size() - rest.size();
        }
        return std::string_view::npos;
    };
    const std::size_t at = find_header(lines_);
    // What stands before the first frame of a ring buffer is the end of an ordinary frame.
    if (at == std::string_view::npos || find_header(earlier_lines_) != std::string_view::npos) return false;
    const auto dropped = std::count(lines_.begin() + static_cast<std::ptrdiff_t>(at), lines_.end(), '\n');
    header_lines_ += dropped;
    places_.numbers.resize(places_.numbers.size() - dropped);
    lines_.resize(at);
    return true;
}

void PassBuilder::end_pass() {
    if (!std::exchange(is_open_, false)) return;
    spool_.add(pass_, lines_, places_);
    if (!header_name_.empty()) lines_.swap(earlier_lines_);
    lines_.clear();
    opener_.clear();
    places_.numbers.clear();
}

void PassBuilder::finish() {
    settle_bare_marker();
    // The other log may have another part after an equal one. An empty part differs from that.
    const bool could_go_on = in_parts_ && lines_.size() >= part_bytes;
    end_pass();
    if (could_go_on) spool_.add({.digits = frame_number_of(std::to_string(spool_.count())).digits}, {}, places_);
}

}  // namespace forkpoint::formats::text
