#include "samples/plain_c/netcode.h"

static void run_tick(Peer* peer) {
    const int slot = peer->game.world.frame % HISTORY;
    peer->inputs[slot][1 - peer->seat] = peer->guess;
    game_save(&peer->game, &peer->saves[slot]);
    game_advance(&peer->game, peer->inputs[slot]);
}

void peer_receive(Peer* peer, Input remote) {
    if (remote == peer->guess) return;
    peer->guess = remote;
    ++peer->rollbacks;
    const int32_t now = peer->game.world.frame;
    game_load(&peer->game, &peer->saves[(now - LATENCY) % HISTORY]);
    while (peer->game.world.frame < now) run_tick(peer);
}

void peer_step(Peer* peer, Input local) {
    peer->inputs[peer->game.world.frame % HISTORY][peer->seat] = local;
    run_tick(peer);
}
