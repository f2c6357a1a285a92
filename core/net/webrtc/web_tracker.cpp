#include "core/net/webrtc/web_tracker.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/net/wire/messages.hpp"

namespace forkpoint::webrtc {
namespace {

using std::chrono::seconds;

constexpr Time tracker_patience = seconds(10);
/// Aquatic remembers an offer for twice as long.
constexpr Time ticket_lifetime = seconds(60);
constexpr std::size_t max_tickets = 256;

/// Without its path, where a private tracker has its password.
std::string server_of(const std::string& url) {
    const std::size_t start = url.find("//") + 2;
    const std::string authority = url.substr(start, url.find_first_of("/?#", start) - start);
    return url.substr(0, start) + authority.substr(authority.rfind('@') + 1);
}

}  // namespace

WebTracker::WebTracker(Loop& loop, SoupSession* session, std::string url, Announcer announcer)
    : loop_(loop), session_(session), url_(std::move(url)), announcer_(std::move(announcer)) {}

std::vector<std::string> WebTracker::poll(Time now) {
    std::vector<std::string> texts;
    if (!socket_) {
        if (now < due_) return texts;
        socket_.emplace(loop_, session_, url_);
        due_ = now + tracker_patience;
    }
    for (const std::string& message : socket_->take_received()) {
        std::optional<TrackerNews> news = read_tracker_news(message);
        if (news && socket_) hear(std::move(*news), now, texts);
    }
    if (!socket_) return texts;
    if (const std::string failure = socket_->failure(); !failure.empty()) {
        hang_up(Code::io,
                fmt::format("cannot be used ({}); check its address, or give another", net::printable(failure)), now);
    } else if (now > due_ && !listed_) {
        hang_up(Code::timed_out, "does not answer; check its address, or give another", now);
    } else if (now > due_) {
        socket_->send(announcer_.keep_alive());
        listed_ = false;
        due_ = now + tracker_patience;
    }
    return texts;
}

void WebTracker::hear(TrackerNews news, Time now, std::vector<std::string>& texts) {
    switch (news.kind) {
        case TrackerNews::Kind::listed:
            listed_ = true;
            if (called_) others_ = news.others;
            status_ = {};
            failures_ = 0;
            due_ = now + seconds(std::clamp<std::uint64_t>(news.interval, 10, 120));
            return;
        case TrackerNews::Kind::refusal:
            // Once we are listed, it is about one late answer.
            if (listed_) return;
            return hang_up(Code::refused,
                           fmt::format("refused the room ({}); it may need the room's hash on its whitelist",
                                       net::printable(news.text)),
                           now);
        case TrackerNews::Kind::offer:
            if (tickets_.size() >= max_tickets) tickets_.clear();
            tickets_[news.from] = {std::move(news.offer_id), now + ticket_lifetime};
            [[fallthrough]];
        case TrackerNews::Kind::answer: texts.push_back(std::move(news.text));
    }
}

void WebTracker::hang_up(Code code, const std::string& why, Time now) {
    status_ = {code, fmt::format("the tracker at {} {}", server_of(url_), why)};
    socket_.reset();
    tickets_.clear();
    listed_ = false;
    forget_call();
    // A match must be back at a restarted tracker before a newcomer's roll call ends, or the room would seem empty.
    constexpr int eager_retries = 300;
    const bool is_eager = code != Code::refused && failures_ < eager_retries;
    failures_ += is_eager ? 1 : 0;
    due_ = now + seconds(is_eager ? 1 : 10);
}

void WebTracker::post(const std::string& to, const std::string& text, Time now) {
    if (!socket_) return;
    const auto ticket = tickets_.extract(to);
    const bool valid = ticket && now < ticket.mapped().expires;
    socket_->send(valid ? announcer_.in_reply(to, ticket.mapped().offer_id, text) : announcer_.to_all(text));
}

void WebTracker::call(const std::string& text) {
    socket_->send(announcer_.to_all(text));
    called_ = true;
}

void WebTracker::forget_call() {
    called_ = false;
    others_.reset();
}

}  // namespace forkpoint::webrtc
