/* A rollback loop in the manner of GGPO. It knows nothing of Forkpoint. */
#ifndef BLAME_NETCODE_H
#define BLAME_NETCODE_H

#include <stddef.h>

#include "samples/blame/common/match.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { SAVE_SLOTS = MAX_LAG + 2 };

typedef struct Callbacks {
    void* game;
    void (*save)(void* game, int slot);
    void (*load)(void* game, int slot);
    void (*advance)(void* game, const Input inputs[PLAYERS]);
    void (*draw)(void* game, int frame);
    /** The state in this slot is final, and the one that the joiner needs. Returns whether it was sent. */
    bool (*welcome)(void* game, int slot);
} Callbacks;

/** 0, or for a late joiner the frame at which it joins. */
int first_frame(const Match* match);

/** Plays from first_frame() until the last state is final. Returns the number of rollbacks, or -1 after a failure. */
int play_match(const Match* match, const Callbacks* callbacks);

/* The joiner's state travels through a file. Both say why if they fail: with false, or with a size of 0. */
bool send_state(const Match* match, const void* state, size_t size);
size_t receive_state(const Match* match, void* state, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
