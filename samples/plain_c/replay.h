#ifndef PLAIN_C_REPLAY_H
#define PLAIN_C_REPLAY_H

#include <forkpoint/forkpoint.h>

/** Does the steps that the tools ask for, closes the replay, and returns the program's exit code. */
int run_replay(forkpoint_recorder* replay);

#endif
