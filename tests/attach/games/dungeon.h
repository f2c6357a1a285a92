#pragma once

#include <stdint.h>

enum { PLAYERS = 2 };
typedef uint16_t Input;

typedef struct Monster {
    struct Monster* next;
    int32_t id;
    int32_t hp;
    const void* sprite;
} Monster;

typedef struct Player {
    char score;
    struct Monster* target;
} Player;
