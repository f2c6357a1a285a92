#include <algorithm>
#include <forkpoint/simulated_network.hpp>
#include <map>
#include <random>

namespace forkpoint {

using std::chrono::microseconds;
using std::chrono::milliseconds;

class SimulatedNetwork::Impl {
public:
    struct Machine;

    /// One side of a link. Both sides use the same id.
    struct End {
        std::shared_ptr<Machine> other;
        bool open = false;
        std::size_t backlog = 0;
        microseconds last_reliable{0};
        microseconds last_unreliable{0};
    };

    struct Parcel {
        TransportEvent event;
        std::shared_ptr<Machine> from;
        bool reliable = true;
        bool dial = false;
    };
    /// By time of arrival, then by order of sending.
    using Queue = std::map<std::pair<microseconds, std::uint64_t>, Parcel>;

    struct Machine {
        std::string address;
        bool alive = true;
        std::map<LinkId, End> ends;
        Queue inbox;
        /// Reliable parcels that a partition holds up.
        Queue parked;
    };

    Impl(std::uint64_t seed, const NetworkConditions& all) : usual(all), random_(seed) {}

    void post(Machine& to, microseconds arrival, Parcel parcel) {
        if (to.alive) to.inbox.emplace(std::pair(arrival, ++parcels_), std::move(parcel));
    }

    void send_reliable(End& end, Parcel parcel) {
        const NetworkConditions& path = conditions(*parcel.from, *end.other);
        microseconds arrival = now + transit(path);
        // Each loss costs a round trip and a little, as a retransmission would.
        for (int tries = 0; tries < 1000 && chance(path.loss); ++tries) arrival += 2 * path.latency + milliseconds(20);
        end.last_reliable = std::max(end.last_reliable, arrival);
        end.backlog += parcel.event.data.size();
        post(*end.other, end.last_reliable, std::move(parcel));
    }

    void send_unreliable(End& end, Parcel parcel) {
        const NetworkConditions& path = conditions(*parcel.from, *end.other);
        if (chance(path.loss)) return;
        end.last_unreliable = std::max(end.last_unreliable, now + transit(path));
        microseconds arrival = end.last_unreliable;
        if (chance(path.reordering)) arrival += up_to(path.latency + milliseconds(50));
        if (chance(path.duplication)) post(*end.other, arrival + up_to(path.jitter), parcel);
        post(*end.other, arrival, std::move(parcel));
    }

    bool cut(const Machine& a, const Machine& b) const {
        return std::any_of(partitions.begin(), partitions.end(), [&](const std::vector<std::string>& side) {
            return std::count(side.begin(), side.end(), a.address) != std::count(side.begin(), side.end(), b.address);
        });
    }

    microseconds now{0};
    LinkId last_link = 0;
    NetworkConditions usual;
    std::map<std::string, std::map<std::string, NetworkConditions>> paths;
    std::vector<std::vector<std::string>> partitions;
    std::map<std::string, std::shared_ptr<Machine>> machines;

private:
    const NetworkConditions& conditions(const Machine& from, const Machine& to) const {
        const auto outgoing = paths.find(from.address);
        if (outgoing == paths.end()) return usual;
        const auto path = outgoing->second.find(to.address);
        return path == outgoing->second.end() ? usual : path->second;
    }

    // The standard's distributions differ between libraries; its engines do not.
    bool chance(double share) { return share > 0 && static_cast<double>(random_() >> 11) * 0x1p-53 < share; }
    microseconds up_to(microseconds most) {
        return microseconds(most.count() > 0 ? random_() % (static_cast<std::uint64_t>(most.count()) + 1) : 0);
    }
    microseconds transit(const NetworkConditions& path) { return path.latency + up_to(path.jitter); }

    std::mt19937_64 random_;
    std::uint64_t parcels_ = 0;
};

class SimulatedNetwork::Endpoint final : public Transport {
public:
    Endpoint(std::shared_ptr<Impl> network, const std::string& address)
        : network_(std::move(network)), self_(std::make_shared<Impl::Machine>()) {
        self_->address = address;
        network_->machines[address] = self_;
    }

    ~Endpoint() override {
        const auto listed = network_->machines.find(self_->address);
        if (listed != network_->machines.end() && listed->second == self_) network_->machines.erase(listed);
        *self_ = {.address = self_->address, .alive = false};
    }

    Result<LinkId> connect(const std::string& address) override {
        const LinkId link = ++network_->last_link;
        const auto target = network_->machines.find(address);
        Impl::End& end = self_->ends[link];
        if (target == network_->machines.end() || target->second == self_) {
            end.other = self_;
            network_->post(*self_, now() + milliseconds(500), {{Kind::closed, link}, self_});
        } else {
            end.other = target->second;
            network_->send_reliable(end, {{Kind::connected, link}, self_, true, true});
        }
        return link;
    }

    void send(LinkId link, ByteView message, Delivery delivery) override {
        const auto end = self_->ends.find(link);
        if (end == self_->ends.end() || !end->second.open) return;
        const bool reliable = delivery == Delivery::reliable;
        Impl::Parcel parcel{{Kind::message, link, Bytes(message.begin(), message.end())}, self_, reliable};
        if (reliable) {
            network_->send_reliable(end->second, std::move(parcel));
        } else if (!network_->cut(*self_, *end->second.other)) {
            network_->send_unreliable(end->second, std::move(parcel));
        }
    }

    void close(LinkId link) override {
        if (auto end = self_->ends.extract(link)) network_->send_reliable(end.mapped(), {{Kind::closed, link}, self_});
    }

    std::optional<TransportEvent> receive() override {
        Impl::Queue& inbox = self_->inbox;
        while (!inbox.empty() && inbox.begin()->first.first <= now()) {
            auto node = inbox.extract(inbox.begin());
            Impl::Parcel& parcel = node.mapped();
            if (network_->cut(*parcel.from, *self_)) {
                if (parcel.reliable) self_->parked.insert(std::move(node));
            } else if (accept(parcel)) {
                return std::move(parcel.event);
            }
        }
        return std::nullopt;
    }

    std::string address_of(LinkId link) const override {
        const auto end = self_->ends.find(link);
        return end == self_->ends.end() ? std::string() : end->second.other->address;
    }

    std::size_t backlog(LinkId link) const override {
        const auto end = self_->ends.find(link);
        return end == self_->ends.end() ? 0 : end->second.backlog;
    }

    microseconds now() const override { return network_->now; }

private:
    using Kind = TransportEvent::Kind;

    /// Applies a parcel to its link, and says whether the user is to hear of it.
    bool accept(const Impl::Parcel& parcel) {
        const LinkId link = parcel.event.link;
        if (parcel.dial) {
            Impl::End& end = self_->ends[link] = {parcel.from, true};
            network_->send_reliable(end, {{Kind::connected, link}, self_});
            return true;
        }
        const auto sender = parcel.from->ends.find(link);
        if (parcel.reliable && sender != parcel.from->ends.end()) sender->second.backlog -= parcel.event.data.size();
        const auto end = self_->ends.find(link);
        if (end == self_->ends.end()) return false;
        switch (parcel.event.kind) {
            case Kind::connected: end->second.open = true; return true;
            case Kind::closed: self_->ends.erase(end); return true;
            default: return end->second.open;
        }
    }

    std::shared_ptr<Impl> network_;
    std::shared_ptr<Impl::Machine> self_;
};

SimulatedNetwork::SimulatedNetwork(std::uint64_t seed, const NetworkConditions& conditions)
    : impl_(std::make_shared<Impl>(seed, conditions)) {}

std::unique_ptr<Transport> SimulatedNetwork::add(const std::string& address) {
    return std::make_unique<Endpoint>(impl_, address);
}

void SimulatedNetwork::advance(microseconds time) {
    impl_->now += std::max(time, microseconds(0));
}

microseconds SimulatedNetwork::now() const {
    return impl_->now;
}

void SimulatedNetwork::set_conditions(const std::string& from, const std::string& to,
                                      const NetworkConditions& conditions) {
    impl_->paths[from][to] = conditions;
}

void SimulatedNetwork::partition(const std::vector<std::string>& side) {
    impl_->partitions.push_back(side);
}

void SimulatedNetwork::heal() {
    impl_->partitions.clear();
    for (const auto& [address, machine] : impl_->machines) machine->inbox.merge(machine->parked);
}

}  // namespace forkpoint
