#include "samples/blame/common/match.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char* name;
    const char* what;
} faults[FAULT_COUNT] = {
    [NO_FAULT] = {"none", "A healthy match"},
    [FAULT_GLOBAL] = {"global", "A global that a load does not restore"},
    [FAULT_FUNCTION_STATIC] = {"function-static", "A static in a function"},
    [FAULT_THREAD_LOCAL] = {"thread-local", "A generator for each thread"},
    [FAULT_SHALLOW_POOL] = {"shallow-pool", "A pool behind a pointer that the save copies"},
    [FAULT_LIST_ORDER] = {"list-order", "Contacts that a load rebuilds in another order"},
    [FAULT_SHORT_KEY] = {"short-key", "A cache with too short a key; needs --join"},
    [FAULT_LEFT_OUT] = {"left-out", "The tick reads a member that is left out as cosmetic; in C it needs --join"},
    [FAULT_LOCAL_SEAT] = {"local-seat", "The tick asks who is local"},
    [FAULT_CAMERA] = {"camera", "The tick asks what the camera sees"},
    [FAULT_PREVIEW] = {"preview", "The tick reads the interface's placement preview"},
    [FAULT_ADDRESS_HASH] = {"address-hash", "A hash table keyed by address"},
    [FAULT_UNSET_MEMBER] = {"unset-member", "A member that is not always set"},
    [FAULT_UNSET_LOCAL] = {"unset-local", "A local that is not always set"},
    [FAULT_FREED_MEMORY] = {"freed-memory", "A read of freed memory"},
    [FAULT_ROUNDING_MODE] = {"rounding-mode", "B's driver leaves another rounding mode"},
    [FAULT_CORE_COUNT] = {"core-count", "Work split by core count; record B with LD_PRELOAD=libother-cores.so"},
    [FAULT_UNJOINED_JOB] = {"unjoined-job", "A job that is joined after its result is read"},
    [FAULT_ARGUMENT_ORDER] = {"argument-order", "Two draws in one call; record B with the other compiler's build"},
    [FAULT_CLOCK] = {"clock", "The tick reads the clock"},
    [FAULT_RAND] = {"rand", "The tick calls rand()"},
    [FAULT_RENDERER_WRITES] = {"renderer-writes", "B's renderer writes to the world"},
};

static const char* program_name = "";

int fail(const char* message, const char* detail) {
    fprintf(stderr, "%s: %s%s\n", program_name, message, detail);
    return 2;
}

bool read_number(const char* text, uint32_t most, uint32_t* number) {
    if (!text || *text < '0' || *text > '9') return false;
    char* end = NULL;
    const unsigned long long value = strtoull(text, &end, 10);
    *number = (uint32_t)value;
    return !*end && value <= most;
}

static bool offers(const Program* program, int fault) {
    return program->is_cpp || fault != FAULT_THREAD_LOCAL;
}

static int show_help(const Program* program) {
    printf(
        "%s\nUsage: %s --peer A|B --out DIR [OPTIONS]\n\n"
        "  --peer A|B    Play this peer, and record it into DIR/A.fprec or DIR/B.fprec\n"
        "  --fault NAME  Play, or replay, with this bug (default: $GALLERY_FAULT, or none)\n"
        "  --seed N      Chooses the map, the inputs and the delays (default 1)\n"
        "  --frames N    How many ticks to play (default 300)\n"
        "  --lag N       The most frames by which an input is late, up to 8 (default 6)\n"
        "  --join N      B joins at this frame, with the state that A has left in DIR\n"
        "%s"
        "  --force       Replace an existing recording\n"
        "  --version     Show the version\n"
        "  --help        Show this text\n\nFaults:\n",
        program->summary, program->name,
        program->is_cpp ? "  --session     Play, or replay, on Forkpoint's session and not the game's own netcode\n"
                        : "");
    for (int fault = 0; fault < FAULT_COUNT; ++fault) {
        if (offers(program, fault)) printf("  %-16s %s\n", faults[fault].name, faults[fault].what);
    }
    printf(
        "\nExample:\n"
        "  export GALLERY_FAULT=global\n"
        "  %s --peer A --out match\n"
        "  %s --peer B --out match\n"
        "  forkpoint diff match/A.fprec match/B.fprec --game %s\n",
        program->name, program->name, program->name);
    return 0;
}

static int choose_fault(const Program* program, const char* name, Match* match) {
    for (int fault = 0; fault < FAULT_COUNT; ++fault) {
        if (!offers(program, fault) || strcmp(name, faults[fault].name) != 0) continue;
        match->fault = (Fault)fault;
        return GO_ON;
    }
    return fail("--help lists the faults, and this is none of them: ", name);
}

static bool read_count(const char* text, uint32_t most, int* count) {
    uint32_t number = 0;
    if (!read_number(text, most, &number)) return false;
    *count = (int)number;
    return true;
}

static bool read_value(const char* flag, const char* value, Match* match) {
    if (strcmp(flag, "--seed") == 0) return read_number(value, UINT32_MAX, &match->seed);
    if (strcmp(flag, "--frames") == 0) return read_count(value, 1000000, &match->frames);
    if (strcmp(flag, "--lag") == 0) return read_count(value, MAX_LAG, &match->lag);
    if (strcmp(flag, "--join") == 0) return read_count(value, 1000000, &match->join);
    if (strcmp(flag, "--out") == 0) {
        match->out = value;
        return *value && strlen(value) < FILENAME_MAX - 16;
    }
    if (strcmp(flag, "--peer") != 0) return false;
    match->seat = *value - 'A';
    return strcmp(value, "A") == 0 || strcmp(value, "B") == 0;
}

int read_command_line(const Program* program, int argc, char** argv, Match* match) {
    program_name = program->name;
    *match = (Match){.seed = 1, .seat = -1, .frames = 300, .lag = 6};
    const char* fault = getenv("GALLERY_FAULT");
    bool replays = false;
    for (int i = 1; i < argc; ++i) {
        const char* flag = argv[i];
        if (strcmp(flag, "--help") == 0 || strcmp(flag, "-h") == 0) return show_help(program);
        if (strcmp(flag, "--version") == 0) return printf("%s %s\n", program->name, program->version) < 0;
        if (strcmp(flag, "--force") == 0) {
            match->force = true;
        } else if (strcmp(flag, "--session") == 0 && program->is_cpp) {
            match->session = true;
        } else if (++i == argc) {
            return fail("see --help; this option is unknown or lacks its value: ", flag);
        } else if (strcmp(flag, "--forkpoint-replay") == 0) {
            replays = true;
        } else if (strcmp(flag, "--fault") == 0) {
            fault = argv[i];
        } else if (!read_value(flag, argv[i], match)) {
            return fail("see --help; this option is unknown or has a wrong value: ", flag);
        }
    }
    if (!replays && (match->seat < 0 || !match->out)) return fail("give --peer and --out; see --help", "");
    if (match->join && match->join >= match->frames) return fail("--join must be less than --frames", "");
    if (match->session && match->join) return fail("--join needs the game's own netcode, not --session", "");
    return choose_fault(program, fault && *fault ? fault : "none", match);
}

const char* peer_name(const Match* match) {
    return match->seat == 0 ? "A" : "B";
}

const char* recording_path(const Match* match) {
    static char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/%s.fprec", match->out, peer_name(match));
    return path;
}

static uint32_t dice(const Match* match, int stream, int time) {
    uint32_t bits = match->seed * 0x9E3779B9U + (uint32_t)stream * 0x85EBCA6BU + (uint32_t)time * 0xC2B2AE35U;
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return bits ^ bits >> 16;
}

Input scripted_input(const Match* match, int player, int frame) {
    if (frame < 40 + (int)(dice(match, player, 0) % 40)) return 0; /* They look at the map first. */
    const uint32_t stick = dice(match, 2 + player, (frame + 5 * player) / 13) % 16;
    const uint32_t button = dice(match, 4 + player, frame) % 60;
    return (Input)(stick | (button < 2 ? FIRE : 0) | (button == 2 ? BUILD : 0));
}

int inputs_arrived(const Match* match, int frame) {
    int arrived = 0;
    /* Each packet repeats the inputs before it, so the newest that has come counts. */
    for (int sent = frame < match->lag ? 0 : frame - match->lag; sent <= frame; ++sent) {
        const int delay = match->lag - (int)(dice(match, 6 + match->seat, sent) % (uint32_t)(match->lag / 2 + 1));
        if (sent + delay <= frame) arrived = sent + 1;
    }
    return arrived;
}
