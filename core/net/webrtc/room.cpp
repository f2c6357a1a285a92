#include "core/net/webrtc/room.hpp"

#include <algorithm>
#include <utility>

namespace forkpoint::webrtc {
namespace {

/// For peers whom no tracker has counted: those in a lobby, and those on their way back to a tracker that was down.
constexpr Time roll_call_time = std::chrono::seconds(2);
constexpr std::size_t max_heard = 256;
constexpr std::size_t max_lobby_texts = 1024;

}  // namespace

Room::Room(Loop& loop, Object<SoupSession> session, RoomSecret secret, const WebRtcOptions& options)
    : session_(std::move(session)),
      secret_(std::move(secret)),
      to_lobby_(options.to_lobby),
      answer_timeout_(options.answer_timeout) {
    for (const std::string& url : options.trackers) {
        trackers_.emplace_back(loop, session_.get(), url, Announcer{secret_.info_hash, own_});
    }
}

bool Room::has_another_key(const std::string& peer) const {
    const auto found = heard_.find(peer);
    return found != heard_.end() && !found->second;
}

void Room::from_lobby(std::string_view text) {
    if (text.size() <= max_note_bytes && from_lobby_.size() < max_lobby_texts) from_lobby_.emplace_back(text);
}

std::vector<Note> Room::exchange(Time now) {
    std::vector<Note> notes;
    const auto read = [&](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            std::optional<Note> note = unseal(secret_.key, text);
            if (note && hear(*note, now)) notes.push_back(std::move(*note));
        }
    };
    read(std::exchange(from_lobby_, {}));
    for (WebTracker& tracker : trackers_) read(tracker.poll(now));
    call(now);
    follow_roll_call(now);
    return notes;
}

void Room::send(Note note, Time now) {
    note.from = own_;
    const std::string text = seal(secret_.key, note);
    for (WebTracker& tracker : trackers_) tracker.post(note.to, text, now);
    if (to_lobby_) to_lobby_(note.to, text);
}

void Room::call(Time now) {
    const auto text = [this] { return seal(secret_.key, {Note::Kind::call, own_}); };
    for (WebTracker& tracker : trackers_) {
        if (tracker.wants_call()) tracker.call(text());
    }
    if (!to_lobby_ || std::exchange(lobby_called_, true)) return;
    roll_call_began_ = now;
    to_lobby_({}, text());
}

bool Room::hear(const Note& note, Time now) {
    if (note.from == own_ || (!note.to.empty() && note.to != own_)) return false;
    if (note.kind == Note::Kind::offer || note.kind == Note::Kind::answer) return !note.to.empty();
    // A caller with another key is answered too. That it cannot read the answer is how it finds out.
    if (note.to.empty()) send({.kind = Note::Kind::here, .to = note.from}, now);
    if (heard_.size() >= max_heard) {
        heard_.clear();
        news_.reset();
    }
    if (note.kind == Note::Kind::unreadable) {
        if (!note.to.empty()) heard_.emplace(note.from, false);
    } else {
        heard_[note.from] = true;
        if (!news_) news_.emplace();
        if (std::ranges::count(*news_, note.from) == 0) news_->push_back(note.from);
    }
    return false;
}

void Room::follow_roll_call(Time now) {
    std::optional<std::uint64_t> listed;
    for (const WebTracker& tracker : trackers_) listed = std::max(listed, tracker.others());
    if (!roll_call_began_ && listed) roll_call_began_ = now;
    if (roll_call_over_ || !roll_call_began_) return;
    const auto is_pending = [](const WebTracker& tracker) { return !tracker.others() && tracker.status(); };
    const bool may_be_more = to_lobby_ || is_first_roll_call_ || std::ranges::any_of(trackers_, is_pending);
    const Time patience =
        std::max(may_be_more ? roll_call_time : Time(0), listed > heard_.size() ? answer_timeout_ : Time(0));
    if (now - *roll_call_began_ < patience) return;
    roll_call_over_ = true;
    is_first_roll_call_ = false;
    // Those with another key are named only now, since the search ends if they are all that there is.
    news_.emplace();
    for (const auto& [peer, has_key] : heard_) news_->push_back(peer);
}

std::optional<std::vector<std::string>> Room::poll(std::chrono::microseconds /*now*/) {
    return std::exchange(news_, std::nullopt);
}

Status Room::status() const {
    const auto usable = [](const WebTracker& tracker) { return tracker.status().ok(); };
    if (to_lobby_ || std::ranges::any_of(trackers_, usable)) return {};
    std::string reasons;
    for (const WebTracker& tracker : trackers_) reasons += (reasons.empty() ? "" : "; ") + tracker.status().message();
    return {trackers_.front().status().code(), reasons};
}

void Room::restart() {
    for (WebTracker& tracker : trackers_) tracker.forget_call();
    lobby_called_ = roll_call_over_ = false;
    roll_call_began_.reset();
    heard_.clear();
    news_.reset();
}

}  // namespace forkpoint::webrtc
