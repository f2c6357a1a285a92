#include "samples/maze/match/terminal.hpp"

#include <atomic>
#include <csignal>
#include <cstdio>

namespace maze {
namespace {

std::atomic<bool> interrupt_seen{false};

void note_interrupt(int signal) {
    interrupt_seen = true;
    std::signal(signal, SIG_DFL);
}

}  // namespace

void say(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
}

void catch_interrupts() {
    std::signal(SIGINT, note_interrupt);
    std::signal(SIGTERM, note_interrupt);
}

bool interrupted() {
    return interrupt_seen;
}

}  // namespace maze
