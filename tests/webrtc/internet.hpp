#pragma once

#include "tests/webrtc/rig.hpp"

namespace forkpoint::test {

/// A network namespace, which ends with this object.
class Machine {
public:
    /// `unshare` is the command that makes it.
    explicit Machine(const Words& unshare);

    /// What a command begins with, to run there.
    Words launcher() const { return {"nsenter", "--target", pid_, "--user", "--net", "--preserve-credentials"}; }
    /// Throws if it fails.
    void shell(const std::string& script) const;
    /// Lays a cable from `own_end` here to `eth0` there.
    void plug(const std::string& own_end, const Machine& other, const std::string& other_address) const;

private:
    process::Child holder_;
    std::string pid_;
};

/// Two homes, each a machine behind a router with NAT, and a server between them. Nothing leads out of it.
///
///     10.0.1.2 -- 203.0.113.11 -- 203.0.113.1 -- 203.0.113.12 -- 10.0.2.2
class Internet {
public:
    static constexpr const char* server_address = "203.0.113.1";
    /// Empty if this process may make namespaces with NAT.
    static std::string why_impossible();

    Internet();

    const Machine& server() const { return machines_[0]; }
    const Machine& router(std::size_t home) const { return machines_[1 + 2 * home]; }
    const Machine& player(std::size_t home) const { return machines_[2 + 2 * home]; }

    /// Makes both routers drop whatever they would forward that matches this condition of nftables.
    void drop(const std::string& condition) const;

private:
    std::deque<Machine> machines_;
};

/// Records every packet on a machine's interfaces.
class Capture {
public:
    Capture(const Machine& machine, std::filesystem::path file);
    /// So far, a line for each: "udp from ADDRESS to port N HEX".
    std::string packets() const { return read_file(file_); }

private:
    std::filesystem::path file_;
    process::Child process_;
};

}  // namespace forkpoint::test
