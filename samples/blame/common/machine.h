/* What a peer's machine does while it plays, and not in a replay, which has no lobby and no window. */
#ifndef BLAME_MACHINE_H
#define BLAME_MACHINE_H

#include "samples/blame/common/match.h"

#ifdef __cplusplus
extern "C" {
#endif

/** Leaves the heap as menus do: with holes, of other sizes on each peer. */
void sit_in_lobby(const Match* match);

/** Shows a frame. Part-way through the match B's driver starts to leave the processor rounding toward zero. */
void present(const Match* match, int frame);

#ifdef __cplusplus
}
#endif

#endif
