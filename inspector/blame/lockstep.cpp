#include "inspector/blame/lockstep.hpp"

#include <algorithm>
#include <unordered_set>

namespace forkpoint::blame {
namespace {

/// The ways from instruction to instruction that the traces took within their functions.
class Ways {
public:
    void add(const Trace& trace) {
        std::vector<Address> last_seen(trace.instructions.size());
        for (Moment moment = 0; moment + 1 < trace.size(); ++moment) {
            const Instruction& from = trace.at(moment);
            if (from.flow == Flow::leave) continue;
            const Address to = from.flow == Flow::call ? from.next() : trace.at(moment + 1).pc;
            if (std::exchange(last_seen[trace.events[moment].instruction], to) == to) continue;
            std::vector<Address>& known = successors_[from.pc];
            if (std::ranges::count(known, to) != 0) continue;
            known.push_back(to);
            ++ways_in_[to];
        }
    }

    /// Absent if the ways meet only after the function has returned.
    std::optional<Address> meeting_after(const Trace& trace, Moment branch) {
        const Instruction& instruction = trace.at(branch);
        if (instruction.flow == Flow::call) return instruction.next();
        const auto [meeting, is_new] = meetings_.try_emplace(instruction.pc);
        std::unordered_set<Address> tried;
        for (Moment moment = branch + 1; is_new && moment < trace.size(); ++moment) {
            if (trace.depth(moment) < trace.depth(branch)) break;
            const Address pc = trace.at(moment).pc;
            if (trace.events[moment].call != trace.events[branch].call || ways_in_[pc] < 2) continue;
            if (pc != instruction.pc && tried.insert(pc).second && !can_leave(instruction.pc, pc))
                return meeting->second = pc;
        }
        return meeting->second;
    }

private:
    bool can_leave(Address from, Address avoiding) const {
        std::unordered_set<Address> seen{from, avoiding};
        for (std::vector<Address> open{from}; !open.empty();) {
            const auto next = successors_.find(open.back());
            open.pop_back();
            if (next == successors_.end()) return true;
            for (const Address pc : next->second) {
                if (seen.insert(pc).second) open.push_back(pc);
            }
        }
        return false;
    }

    std::unordered_map<Address, std::vector<Address>> successors_;
    std::unordered_map<Address, int> ways_in_;
    std::unordered_map<Address, std::optional<Address>> meetings_;
};

Moment moment_of_meeting(const Trace& trace, Moment branch, std::optional<Address> meeting) {
    Moment moment = branch + 1;
    while (moment < trace.size() && trace.depth(moment) >= trace.depth(branch) &&
           (trace.events[moment].call != trace.events[branch].call || trace.at(moment).pc != meeting)) {
        ++moment;
    }
    return moment;
}

}  // namespace

std::vector<Stretch> common_stretches(const Trace& good, const Trace& bad, const Patience& patience) {
    std::vector<Stretch> stretches;
    std::optional<Ways> ways;
    for (Stretch stretch;; patience.check()) {
        while (stretch.good + stretch.length < good.size() && stretch.bad + stretch.length < bad.size() &&
               good.at(stretch.good + stretch.length).pc == bad.at(stretch.bad + stretch.length).pc) {
            ++stretch.length;
        }
        if (stretch.length == 0) return stretches;
        stretches.push_back(stretch);
        const Moment good_branch = stretch.good + stretch.length - 1;
        const Moment bad_branch = stretch.bad + stretch.length - 1;
        if (good_branch + 1 == good.size() || bad_branch + 1 == bad.size()) return stretches;
        if (!ways) {
            ways.emplace().add(good);
            ways->add(bad);
        }
        const std::optional<Address> meeting = ways->meeting_after(good, good_branch);
        stretch = {moment_of_meeting(good, good_branch, meeting), moment_of_meeting(bad, bad_branch, meeting)};
    }
}

}  // namespace forkpoint::blame
