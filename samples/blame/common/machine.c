#include "samples/blame/common/machine.h"

#include <fenv.h>
#include <stdlib.h>
#include <string.h>

enum { CHAT_LINES = 400 };

char* lobby_chat[CHAT_LINES];

void sit_in_lobby(const Match* match) {
    uint32_t bits = match->seed * 2 + (uint32_t)match->seat;
    for (int line = 0; line < CHAT_LINES; ++line) {
        bits = bits * 1664525U + 1013904223U;
        const size_t size = 16 + (bits >> 16) % 100;
        lobby_chat[line] = malloc(size);
        if (lobby_chat[line]) memset(lobby_chat[line], 'a' + (int)(bits >> 28), size);
    }
    for (int line = 0; line < CHAT_LINES; line += 2) {
        free(lobby_chat[line]);
        lobby_chat[line] = NULL;
    }
}

void present(const Match* match, int frame) {
    if (match->seat == 1 && frame >= 90 + (int)(match->seed * 37 % 100)) fesetround(FE_TOWARDZERO);
}
