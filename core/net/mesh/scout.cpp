#include <forkpoint/scout.hpp>
#include <set>

#include "core/net/mesh/handshake.hpp"
#include "core/net/mesh/key_check.hpp"
#include "core/net/mesh/leads.hpp"

namespace forkpoint {

class Scout::Impl {
public:
    Impl(Transport& transport, SessionOptions own, MeshOptions options)
        : session_options(std::move(own)), options_(std::move(options)), links_(transport, 0, stats_) {}
    ~Impl() {  // NOLINT(bugprone-exception-escape): closing throws only if memory runs out.
        if (!over_) links_.close_all();
    }
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;

    net::Leads& leads() { return leads_; }

    bool poll() {
        if (over_) return true;
        links_.wake();
        while (std::optional<net::Arrival> arrival = links_.receive()) route(*arrival);
        if (leads_.ask_rendezvous(true) && !empty_after_)
            empty_after_ = links_.awake() + std::max(leads_.patience(), loading_time);
        links_.close_idle(options_.timeout);
        leads_.dial(net::redial_interval);
        links_.flush();

        std::optional<Status> end = outcome();
        if (!end) return false;
        status = std::move(*end);
        if (status) adopt();
        links_.close_all();
        return over_ = true;
    }

    SessionOptions session_options;
    Status status;

private:
    /// A peer that is listed but silent may have left, or may be loading the level that we should load too.
    static constexpr net::Time loading_time = std::chrono::seconds(10);
    using Standing = net::Particulars::Standing;

    void route(const net::Arrival& arrival) {
        const LinkId id = arrival.link;
        if (arrival.kind == net::Arrival::Kind::closed) return leads_.closed(arrival);
        const net::Link& link = *links_.find(id);
        if (arrival.kind == net::Arrival::Kind::opened && link.dialled) {
            key_check_.greet(id, {.token = token_, .players = 1, .scout = true});
        }
        if (!arrival.message) return;
        if (!link.has_key) {
            const net::KeyCheck::Step step = key_check_.receive(id, *arrival.message, token_);
            if (step.refusal) (void)leads_.refused(id, *step.refusal);
            if (step.passed && !link.dialled) answer(id, link);
        } else if (const auto* particulars = std::get_if<net::Particulars>(&*arrival.message)) {
            hear(id, link, *particulars);
        } else if (const auto* refusal = std::get_if<net::Refusal>(&*arrival.message)) {
            (void)leads_.refused(id, *refusal);
        }
    }

    void answer(LinkId id, const net::Link& link) {
        // A rendezvous may have told the other of us, and not us of the other.
        if (empty_after_) leads_.consider(link.address, net::referred_address_lifetime);
        if (link.hello->scout) return net::send_particulars(links_, id, best_);
        links_.send(id, net::Referral{token_});
    }

    void hear(LinkId id, const net::Link& link, const net::Particulars& theirs) {
        if (theirs.game != best_.game) return (void)leads_.refused(id, net::other_game(theirs.game, best_.game));
        if (std::pair(theirs.standing, theirs.token) < std::pair(best_.standing, best_.token)) best_ = theirs;
        answered_.insert(link.address);
        if (link.dialled && theirs.standing != Standing::in_a_match) net::send_particulars(links_, id, best_);
        links_.close(id);
    }

    /// Nothing while the search goes on.
    std::optional<Status> outcome() const {
        if (best_.standing == Standing::in_a_match) return Status();
        const auto answered = [&](const std::string& address) { return answered_.contains(address); };
        if (empty_after_ && !leads_.expects_more() && (leads_.all(answered) || links_.awake() >= *empty_after_)) {
            return leads_.refusal().value_or(Status());
        }
        if (leads_.refusal() && leads_.all()) return leads_.refusal();
        if (links_.awake() > options_.join_timeout) return leads_.nothing_found(options_.join_timeout);
        return std::nullopt;
    }

    void adopt() {
        session_options.seed = best_.seed;
        session_options.tick_rate = static_cast<int>(best_.tick_rate);
        std::map<std::string, std::string>& own = session_options.setup.options;
        for (const std::string& name : options_.local_options) {
            best_.options.erase(name);
            best_.options.insert(own.extract(name));
        }
        own = std::move(best_.options);
    }

    const MeshOptions options_;
    const net::Token token_ = detail::new_track_id();
    MeshStats stats_;
    net::Links links_;
    net::KeyCheck key_check_{links_, stats_, options_.room_key};
    net::Leads leads_{links_};
    net::Particulars best_{Standing::scout,
                           token_,
                           session_options.setup.game,
                           static_cast<std::uint32_t>(session_options.tick_rate),
                           session_options.seed,
                           net::shared_options(session_options.setup, options_)};
    std::set<std::string> answered_;
    /// Set once a rendezvous has answered.
    std::optional<net::Time> empty_after_;
    bool over_ = false;
};

Scout::Scout(Transport& transport, SessionOptions own, const MeshOptions& options)
    : impl_(std::make_unique<Impl>(transport, std::move(own), options)) {}

Scout::~Scout() = default;

void Scout::ask(const std::string& address) {
    impl_->leads().add(address);
}

void Scout::ask(Rendezvous& rendezvous) {
    impl_->leads().use(rendezvous);
}

bool Scout::poll() {
    return impl_->poll();
}

const Status& Scout::status() const {
    return impl_->status;
}

const SessionOptions& Scout::options() const {
    return impl_->session_options;
}

}  // namespace forkpoint
