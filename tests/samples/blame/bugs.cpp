#include "tests/samples/blame/bugs.hpp"

#include <stdexcept>

namespace forkpoint::test::blame {
namespace {

std::vector<Bug> list_bugs() {
    using enum Guilty;
    using enum Naming;
    using enum Needs;
    const Guilty rolled = whoever_left_the_straight_run;
    const char* unsaved = "snapshot-incomplete";
    const char* chance = "nondeterministic";
    const char* outside = "unrecorded-influence";
    const char* unset = "uninitialised-memory";
    return {
        {"harvest", "global", unsaved, "", rolled, proven, "^next_mine$"},
        {"harvest", "function-static", unsaved, "", rolled, proven, "ticks_waited$"},
        {"harvest", "shallow-pool", unsaved, "", rolled, proven, R"(world\.shells\b)"},
        {"harvest", "list-order", unsaved, "", rolled, proven, R"(\bcontact_list\b)"},
        {"harvest", "short-key", unsaved, "", nobody, proven, "^yield_cache", late_join},
        {"harvest", "left-out", unsaved, "", nobody, proven, R"(workers\[.*\]\.swing$)", late_join},
        {"harvest", "local-seat", "seat-dependent", "", nobody, proven, "^local_player$"},
        {"harvest", "camera", "seat-dependent", "", nobody, proven, R"(^camera(\.left|\.right)?$)"},
        {"harvest", "preview", outside, "", peer_b, candidate, R"(^ui($|\.preview))"},
        {"harvest", "address-hash", chance, "address-dependent", nobody, optional, "^accounts"},
        {"harvest", "unset-member", chance, unset, nobody, optional, "bonus$"},
        {"harvest", "unset-local", chance, unset, nobody, optional, "strength"},
        {"harvest", "freed-memory", chance, unset, nobody, optional, "reward$"},
        {"harvest", "rounding-mode", outside, "float-mode", peer_b},
        {"harvest", "core-count", chance, "thread-dependent", nobody, optional, "^thread_count$", other_cores},
        {"harvest", "unjoined-job", chance, "thread-dependent", nobody, optional, "^surveys"},
        {"harvest", "argument-order", "build-differs", "", nobody, optional, "", other_compiler},
        {"harvest", "clock", chance, "clock-dependent"},
        {"harvest", "rand", unsaved, "", rolled, optional, "rand|unsafe_state"},
        {"harvest", "renderer-writes", "write-outside-tick", "", peer_b, optional, "", nothing, false},

        {"convoy", "global", unsaved, "", rolled, proven, "next_crate_id$"},
        {"convoy", "function-static", unsaved, "", rolled, proven, R"(\bdeck\b)"},
        {"convoy", "thread-local", unsaved, "", rolled, proven, "gust_noise$"},
        {"convoy", "shallow-pool", unsaved, "", rolled, proven, R"(\bshells\b)"},
        {"convoy", "list-order", unsaved, "", rolled, proven, R"(\bcontacts_\b)", own_netcode},
        {"convoy", "short-key", unsaved, "", nobody, proven, R"(\btoll_cache_\b)", late_join},
        {"convoy", "left-out", unsaved, "", rolled, proven, "smoke_$"},
        {"convoy", "local-seat", "seat-dependent", "", nobody, proven, "seat_$"},
        {"convoy", "camera", "seat-dependent", "", nobody, proven, R"(camera(\.centre_)?$)"},
        {"convoy", "preview", outside, "", peer_b, candidate, R"(\bpreview\b)"},
        {"convoy", "address-hash", chance, "address-dependent", nobody, optional, "trucks"},
        {"convoy", "unset-member", chance, unset, nobody, optional, "discount_$"},
        {"convoy", "unset-local", chance, unset, nobody, optional, "inspection"},
        {"convoy", "freed-memory", chance, unset, nobody, optional, "start|route_"},
        {"convoy", "rounding-mode", outside, "float-mode", peer_b},
        {"convoy", "core-count", chance, "thread-dependent", nobody, optional, "", other_cores},
        {"convoy", "unjoined-job", chance, "thread-dependent", nobody, optional, "clouds_"},
        {"convoy", "argument-order", "build-differs", "", nobody, optional, "", other_compiler},
        {"convoy", "clock", chance, "clock-dependent"},
        // Here the game seeds rand() from the clock.
        {"convoy", "rand", chance, "clock-dependent", nobody, optional, "rand|unsafe_state"},
        {"convoy", "renderer-writes", "write-outside-tick", "", peer_b, optional, "", nothing, false},
    };
}

}  // namespace

const std::vector<Bug>& all_bugs() {
    static const std::vector<Bug> bugs = list_bugs();
    return bugs;
}

const Bug& bug_named(const std::string& game, const std::string& name) {
    for (const Bug& bug : all_bugs()) {
        if (bug.game == game && bug.name == name) return bug;
    }
    throw std::invalid_argument(game + " has no bug " + name);
}

}  // namespace forkpoint::test::blame
