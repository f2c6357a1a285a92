/* One peer's part in a match: its command line, what the players press, and when that arrives. */
#ifndef BLAME_MATCH_H
#define BLAME_MATCH_H

#include <stdbool.h>
#include <stdint.h>

#include "samples/blame/common/faults.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { PLAYERS = 2, MAX_LAG = 8, GO_ON = -1 };

/** The bits of an input. */
enum { LEFT = 1, RIGHT = 2, UP = 4, DOWN = 8, FIRE = 16, BUILD = 32 };
typedef uint8_t Input;

typedef struct Program {
    const char* name;
    const char* summary;
    const char* version;
    bool is_cpp;
} Program;

typedef struct Match {
    Fault fault;
    uint32_t seed;
    int seat;
    int frames;
    int lag;
    /** The frame at which B joins, or 0. */
    int join;
    bool session;
    bool force;
    const char* out;
} Match;

/** Returns GO_ON, or the exit code if the program is done. A replay needs only `fault` and `session`. */
int read_command_line(const Program* program, int argc, char** argv, Match* match);
/** Says it on stderr, and returns the exit code. */
int fail(const char* message, const char* detail);
/** False unless all of the text is a decimal number up to `most`. */
bool read_number(const char* text, uint32_t most, uint32_t* number);

const char* peer_name(const Match* match);
/** OUT/PEER.fprec. It lasts until the next call. */
const char* recording_path(const Match* match);

Input scripted_input(const Match* match, int player, int frame);
/** How many of the other player's inputs have arrived when this peer is about to run tick `frame`. */
int inputs_arrived(const Match* match, int frame);

#ifdef __cplusplus
}
#endif

#endif
