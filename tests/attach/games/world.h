/* A state of over a hundred members, with pointers and padding. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { PLAYERS = 2 };
typedef uint16_t Input;
typedef enum Mood { CALM, ANGRY = 5 } Mood;

#define TEN(type, name) type name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7, name##8, name##9

typedef struct Stats {
    TEN(uint8_t, skill);
    TEN(double, bonus);
    TEN(int16_t, item);
    TEN(float, timer);
} Stats;

typedef struct Unit {
    uint8_t id;
    const char* sprite;
    bool alive;
    struct {
        float x, y;
    } at;
    Mood mood;
    unsigned ammo : 5;
    Stats stats;
    struct Unit* target;
} Unit;

typedef struct World {
#ifdef MENDED
    int32_t streak;
#endif
    char phase;
    void* renderer;
    TEN(int64_t, counter);
    TEN(bool, flag);
    TEN(int32_t, score);
    Unit units[3];
    TEN(uint8_t, switch_);
    TEN(double, wind);
    TEN(char, key);
    int16_t tiles[3][4];
} World;
