/* The game's own rollback loop. It knows nothing of Forkpoint. */
#ifndef PLAIN_C_NETCODE_H
#define PLAIN_C_NETCODE_H

#include "samples/plain_c/game.h"

/** The other player's input arrives this many frames late, so no rollback is deeper. */
enum { LATENCY = 4, HISTORY = LATENCY + 1 };

typedef struct Peer {
    Game game;
    int seat;
    /** By frame, modulo HISTORY: the state before each tick, and the inputs that it ran on. */
    World saves[HISTORY];
    Input inputs[HISTORY][PLAYERS];
    /** The other player's newest known input, which is the guess for all later ones. */
    Input guess;
    int rollbacks;
} Peer;

/** Takes the other player's input for the tick LATENCY frames ago, and rolls back if it was guessed wrong. */
void peer_receive(Peer* peer, Input remote);
/** Runs the next tick. */
void peer_step(Peer* peer, Input local);

#endif
