#ifndef HARVEST_RULES_H
#define HARVEST_RULES_H

#include <stddef.h>

#include "samples/blame/harvest/world.h"

/* game.c */
void start_game(uint32_t seed, int seat);
void load_game(const World* saved);
/** Takes over a state from another process. */
void adopt_game(const void* state);
void update_game(const Input inputs[PLAYERS]);
/** Ends the program if there is no memory. */
void* allocate(size_t size);

/* orders.c */
void obey(Team* team, Input input);
void update_shells(void);

/* workers.c */
void update_workers(void);

/* contacts.c */
void rebuild_contacts(void);
void solve_contacts(void);
void update_contacts(void);

/* market.c */
void open_accounts(void);
void update_market(void);

/* land.c */
void update_land(void);

/* jobs.c */
void start_jobs(void);
void run_jobs(void);

#endif
