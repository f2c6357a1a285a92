#ifndef HARVEST_LAYOUT_H
#define HARVEST_LAYOUT_H

#include <forkpoint/forkpoint.h>

/** What this game is, for a recording and for a replay alike. */
forkpoint_options game_options(void);

#endif
