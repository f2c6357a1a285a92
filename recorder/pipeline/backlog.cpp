#include "recorder/pipeline/backlog.hpp"

#include <algorithm>

namespace forkpoint::detail {
namespace {

constexpr std::uint64_t long_backlog_bytes = std::uint64_t{128} << 20;
constexpr std::size_t long_backlog_count = 200'000;

Frame frame_told_of(const Message& message) {
    if (const auto* lost = std::get_if<message::Lost>(&message.body)) return lost->last;
    const bool is_of_no_frame = std::holds_alternative<message::Remark>(message.body) ||
                                std::holds_alternative<message::Flush>(message.body) ||
                                std::holds_alternative<message::Errand>(message.body);
    return is_of_no_frame ? INT64_MIN : message.frame;
}

}  // namespace

void Backlog::receive(Message& message) {
    Envelope envelope;
    queue_.read(std::as_writable_bytes(std::span(&envelope, 1)));
    const auto sum = open_envelope(
        envelope, [&](std::span<std::byte> out) { queue_.read(out); }, message);
    if (!file_) return queue_.release(queue_.read_position());
    name_pointers(message);
    queue_.put_sum(envelope.position, sum.value());
    kept_.push_back(
        {{envelope.position, static_cast<std::size_t>(envelope.size())}, frame_told_of(message), envelope.state});
    furthest_ = std::max(furthest_, kept_.back().frame);
    bytes_since_commit_ += envelope.size();
    ++count_since_commit_;
    find_superseded(message);
}

void Backlog::name_pointers(const Message& message) {
    if (const auto* load = std::get_if<message::Load>(&message.body)) name(load->site);
    for (const RawRecord& record : message.records) {
        name(record.site);
        if (record.schema && named_.insert(record.schema).second)
            file_->add_text(SegmentKind::schema, reinterpret_cast<std::uintptr_t>(record.schema),
                            (*record.schema)->text());
    }
}

void Backlog::name(RawSite site) {
    if (site.file && named_.insert(site.file).second)
        file_->add_text(SegmentKind::site, reinterpret_cast<std::uintptr_t>(site.file), expander_.site(site)->file);
}

void Backlog::find_superseded(const Message& message) {
    const auto supersede = [&](auto first, auto last) {
        for (auto showing = first; showing != last; ++showing) {
            if (holds(showing->second)) at(showing->second).superseded = true;
        }
        showings_.erase(first, last);
    };
    if (std::holds_alternative<message::Load>(message.body)) {
        supersede(showings_.upper_bound(message.frame), showings_.end());
    } else if (message.state_hash && (std::holds_alternative<message::Seen>(message.body) ||
                                      std::holds_alternative<message::Guess>(message.body))) {
        supersede(showings_.lower_bound(message.frame), showings_.upper_bound(message.frame));
        showings_[message.frame] = message.position;
    }
}

Backlog::Kept& Backlog::at(std::uint64_t position) {
    return *std::ranges::lower_bound(kept_, position, {}, [](const Kept& each) { return each.place.start; });
}

bool Backlog::make_room(bool all) {
    const std::uint64_t end = queue_.read_position();
    const std::size_t capacity = queue_.read_capacity();
    if (!file_ || spilled_ == end || (!all && end - spilled_ <= capacity / 8 * 3)) return true;
    const auto first = std::ranges::lower_bound(kept_, spilled_, {}, [](const Kept& each) { return each.place.start; });
    const auto last = std::find_if(first, kept_.end(),
                                   [&](const Kept& each) { return !all && end - each.place.start <= capacity / 4; });
    std::vector<ByteView> parts;
    for (auto message = first; message != last; ++message) {
        if (message->superseded) continue;
        for (const ByteView part : queue_.view(message->place)) {
            if (!parts.empty() && parts.back().data() + parts.back().size() == part.data()) {
                parts.back() = {parts.back().data(), parts.back().size() + part.size()};
            } else if (!part.empty()) {
                parts.push_back(part);
            }
        }
    }
    const std::uint64_t until = last == kept_.end() ? end : last->place.start;
    std::optional<std::uint64_t> offset = file_->spill(spilled_, until, parts);
    if (!offset) return false;
    for (auto message = first; message != last; ++message) {
        message->offset = *offset;
        if (!message->superseded) *offset += message->place.size;
    }
    queue_.release(spilled_ = until);
    return true;
}

void Backlog::give_up() {
    kept_.clear();
    give_up_before(furthest_ + 1);
}

void Backlog::put_off(Frame first_open) {
    bytes_since_commit_ = count_since_commit_ = 0;
    if (kept_.empty()) return;
    if (queue_.read_position() - kept_.front().place.start > 2 * long_backlog_bytes ||
        kept_.size() > 2 * long_backlog_count)
        give_up_before(first_open);
}

void Backlog::give_up_before(Frame frame) {
    whole_from_ = std::max(whole_from_, frame);
    keep_from(frame);
}

void Backlog::keep_from(Frame frame) {
    if (!file_) return;
    while (!kept_.empty() && kept_.front().frame < frame) kept_.pop_front();
    showings_.erase(showings_.begin(), showings_.lower_bound(frame));
    const std::uint64_t position = kept_.empty() ? queue_.read_position() : kept_.front().place.start;
    file_->start_at(position, std::max(frame, whole_from_));
    spilled_ = std::max(spilled_, position);
    queue_.release(spilled_);
    bytes_since_commit_ = count_since_commit_ = 0;
}

std::uint64_t Backlog::length() const {
    return std::max<std::uint64_t>(bytes_since_commit_ / long_backlog_bytes, count_since_commit_ / long_backlog_count);
}

bool Backlog::read_state(std::uint64_t position, Bytes& state) {
    if (!holds(position)) return false;
    const Kept& message = at(position);
    const std::size_t before = message.place.size - message.state_size;
    state.resize(message.state_size);
    if (position < spilled_) return file_->read(message.offset + before, state);
    const auto [first, second] = queue_.view({position + before, state.size()});
    std::ranges::copy(second, std::ranges::copy(first, state.begin()).out);
    return true;
}

}  // namespace forkpoint::detail
