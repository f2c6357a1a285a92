#include "tests/webrtc/internet.hpp"

#include <fmt/format.h>

namespace forkpoint::test {
namespace {

const Words first_namespace{"unshare", "--user", "--map-root-user", "--net"};
/// Debian keeps nft from the PATH of all but root.
const std::string with_system_tools = "PATH=$PATH:/usr/sbin:/sbin\n";

// Like a home router, it takes nothing for itself from outside, so an early packet leaves no entry that is in the way.
constexpr const char* nat_rules = R"(nft -f - <<RULES
table ip home {
    chain out { type nat hook postrouting priority 100; oifname eth0 masquerade; }
    chain own { type filter hook input priority 0; iifname eth0 drop; }
    chain through { type filter hook forward priority 0; iifname eth0 ct state != established drop; }
}
RULES
echo 1 >/proc/sys/net/ipv4/ip_forward)";

}  // namespace

Machine::Machine(const Words& unshare) : holder_(joined(unshare, {"sh", "-c", "echo $$; exec sleep 1200"})) {
    eventually([&] { return has_printed(holder_, "\n") || !holder_.running(); });
    pid_ = holder_.out().substr(0, holder_.out().find('\n'));
    shell("ip link set lo up");
}

void Machine::shell(const std::string& script) const {
    const Output output = run(joined(launcher(), {"sh", "-ec", with_system_tools + script}));
    if (output.exit_code != 0) throw std::runtime_error(script + ": " + output.err);
}

void Machine::plug(const std::string& own_end, const Machine& other, const std::string& other_address) const {
    shell(fmt::format("ip link add {0} type veth peer name eth0 netns {1}; ip link set {0} up", own_end, other.pid_));
    other.shell(fmt::format("ip address add {}/24 dev eth0; ip link set eth0 up", other_address));
}

std::string Internet::why_impossible() {
    const Output trial = run(joined(first_namespace, {"true"}));
    return trial.exit_code == 0 ? "" : "it needs the right to make network namespaces: " + trial.err;
}

Internet::Internet() {
    const Machine& server = machines_.emplace_back(first_namespace);
    server.shell(
        fmt::format("ip link add net type bridge; ip address add {}/24 dev net; ip link set net up", server_address));
    // coturn drops a client whose packets it has no route for, as those for a home's inner address are.
    server.shell("ip route add default dev net");
    const Words another = joined(server.launcher(), {"unshare", "--net"});
    for (const int home : {1, 2}) {
        const Machine& router = machines_.emplace_back(another);
        const Machine& player = machines_.emplace_back(another);
        server.plug(fmt::format("home{}", home), router, fmt::format("203.0.113.1{}", home));
        server.shell(fmt::format("ip link set home{} master net", home));
        router.plug("lan", player, fmt::format("10.0.{}.2", home));
        router.shell(fmt::format("ip address add 10.0.{}.1/24 dev lan; ip route add default via {}\n{}", home,
                                 server_address, nat_rules));
        player.shell(fmt::format("ip route add default via 10.0.{}.1", home));
    }
}

void Internet::drop(const std::string& condition) const {
    for (const std::size_t home : {0, 1}) router(home).shell("nft 'add rule ip home through " + condition + " drop'");
}

Capture::Capture(const Machine& machine, std::filesystem::path file)
    : file_(std::move(file)),
      process_(joined(machine.launcher(),
                      {"python3", (source_dir() / "tests/webrtc/capture.py").string(), file_.string()})) {
    eventually([&] { return has_printed(process_, "listening") || !process_.running(); });
    if (!process_.running()) throw std::runtime_error(process_.start_error() + process_.out());
}

}  // namespace forkpoint::test
