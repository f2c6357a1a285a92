#include "samples/blame/common/netcode.h"

#include <stdio.h>

typedef struct Peer {
    const Match* match;
    const Callbacks* callbacks;
    /** How many of the other player's inputs are known. The last of them is the guess for the rest. */
    int known;
    Input used[SAVE_SLOTS];
    int rollbacks;
} Peer;

static Input remote_input(const Peer* peer, int frame) {
    if (peer->known == 0) return 0;
    return scripted_input(peer->match, 1 - peer->match->seat, frame < peer->known ? frame : peer->known - 1);
}

static void run_tick(Peer* peer, int frame) {
    const int seat = peer->match->seat;
    Input inputs[PLAYERS];
    inputs[seat] = scripted_input(peer->match, seat, frame);
    inputs[1 - seat] = peer->used[frame % SAVE_SLOTS] = remote_input(peer, frame);
    peer->callbacks->advance(peer->callbacks->game, inputs);
    peer->callbacks->save(peer->callbacks->game, (frame + 1) % SAVE_SLOTS);
}

static void receive(Peer* peer, int arrived, int now) {
    int frame = peer->known;
    if (arrived > peer->known) peer->known = arrived;
    while (frame < now && peer->used[frame % SAVE_SLOTS] == remote_input(peer, frame)) ++frame;
    if (frame >= now) return;
    ++peer->rollbacks;
    peer->callbacks->load(peer->callbacks->game, frame % SAVE_SLOTS);
    for (; frame < now; ++frame) run_tick(peer, frame);
}

int first_frame(const Match* match) {
    return match->seat == 1 ? match->join : 0;
}

int play_match(const Match* match, const Callbacks* callbacks) {
    Peer peer = {.match = match, .callbacks = callbacks, .known = first_frame(match)};
    bool awaits_joiner = match->seat == 0 && match->join > 0;
    callbacks->save(callbacks->game, peer.known % SAVE_SLOTS);
    for (int now = peer.known; now <= match->frames; ++now) {
        receive(&peer, now < match->frames ? inputs_arrived(match, now) : now, now);
        if (awaits_joiner && now >= match->join && peer.known >= match->join) {
            if (!callbacks->welcome(callbacks->game, match->join % SAVE_SLOTS)) return -1;
            awaits_joiner = false;
        }
        if (now == match->frames) break;
        run_tick(&peer, now);
        callbacks->draw(callbacks->game, now + 1);
    }
    return peer.rollbacks;
}

static FILE* open_state(const Match* match, const char* mode) {
    char path[FILENAME_MAX];
    snprintf(path, sizeof path, "%s/state-%d", match->out, match->join);
    return fopen(path, mode);
}

bool send_state(const Match* match, const void* state, size_t size) {
    FILE* file = open_state(match, "wb");
    const bool written = file && fwrite(state, 1, size, file) == size;
    if (file && fclose(file) == 0 && written) return true;
    fail("cannot write the joiner's state into ", match->out);
    return false;
}

size_t receive_state(const Match* match, void* state, size_t capacity) {
    FILE* file = open_state(match, "rb");
    const size_t size = file ? fread(state, 1, capacity, file) : 0;
    if (file) fclose(file);
    if (size == 0) fail("play A first, with the same --join; it has left no state in ", match->out);
    return size;
}
