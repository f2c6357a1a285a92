/* The price of ore, contracts for it, and the queue at the pay office. */
#include <stdio.h>
#include <stdlib.h>

#include "samples/blame/harvest/rules.h"

enum { BUCKETS = 32 };

typedef struct Contract {
    Team* team;
    uint32_t reward;
    uint32_t ore;
    char title[16];
    uint32_t bonus;
    int32_t signed_in;
    Spot deliver_to;
} Contract;

typedef struct Account {
    char name[24];
    Worker* worker;
} Account;

static Account* accounts[WORKERS];
Contract* open_contract;

void open_accounts(void) {
    for (int i = 0; i < WORKERS; ++i) {
        accounts[i] = allocate(sizeof(Account));
        snprintf(accounts[i]->name, sizeof accounts[i]->name, "worker %d", i);
        accounts[i]->worker = &world.workers[i];
    }
}

static size_t bucket_of(const Account* account) {
    if (fault != FAULT_ADDRESS_HASH) return account->worker->id * 7 % BUCKETS;
    return (size_t)((uintptr_t)account * 0x9E3779B97F4A7C15U >> 59); /* @address-hash */
}

static void hand_out_tickets(void) {
    const Account* waiting[BUCKETS] = {0};
    for (int i = 0; i < WORKERS; ++i) {
        size_t bucket = bucket_of(accounts[i]);                  /* @address-hash */
        while (waiting[bucket]) bucket = (bucket + 1) % BUCKETS; /* @address-hash */
        waiting[bucket] = accounts[i];                           /* @address-hash */
    }
    int32_t ticket = 0;
    for (size_t bucket = 0; bucket < BUCKETS; ++bucket) {
        if (waiting[bucket]) waiting[bucket]->worker->ticket = ++ticket; /* @address-hash */
    }
}

static void offer_contract(Team* team) {
    Contract* contract = open_contract = allocate(sizeof *contract);
    contract->team = team;
    contract->signed_in = world.frame;
    contract->deliver_to = team->depot;
    contract->ore = team->ore / 2;
    contract->reward = contract->ore * 3;
    snprintf(contract->title, sizeof contract->title, "%u ore", contract->ore);
    if (contract->ore > 500) {
        contract->bonus = 100;
    } else if (fault != FAULT_UNSET_MEMBER) {
        contract->bonus = 0;
    }
}

static void close_contract(void) {
    free(open_contract);
    open_contract = NULL;
}

static void fulfil_contract(Team* team) {
    const Contract* contract = open_contract;
    team->ore -= contract->ore;
    team->gold += contract->bonus; /* @unset-member */
    if (fault == FAULT_FREED_MEMORY) close_contract();
    team->gold += contract->reward; /* @freed-memory */
    close_contract();
}

void update_market(void) {
    const float supply = (float)(world.teams[0].ore + world.teams[1].ore);
    world.price = world.price * 0.97f + 31.0f / (supply + 70.0f); /* @rounding-mode */
    if (is_turn(0)) hand_out_tickets();
    if (is_turn(1)) {
        Team* team = &world.teams[world.frame / 64 % PLAYERS];
        offer_contract(team);
        fulfil_contract(team);
    }
}
