#include "samples/blame/harvest/layout.h"

#include "samples/blame/harvest/world.h"

static const forkpoint_field spot_fields[] = {
    {FORKPOINT_MEMBER(Spot, x, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Spot, y, FORKPOINT_INT)},
    {0},
};

static const forkpoint_field worker_fields[] = {
    {FORKPOINT_MEMBER(Worker, id, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Worker, at, FORKPOINT_STRUCT), .fields = spot_fields},
    {FORKPOINT_MEMBER(Worker, pace, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Worker, mine, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Worker, load, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Worker, hp, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Worker, wear, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Worker, ticket, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(Worker, swing, FORKPOINT_LOCAL)},
    {0},
};

static const forkpoint_field team_fields[] = {
    {FORKPOINT_MEMBER(Team, cursor, FORKPOINT_STRUCT), .fields = spot_fields},
    {FORKPOINT_MEMBER(Team, depot, FORKPOINT_STRUCT), .fields = spot_fields},
    {FORKPOINT_MEMBER(Team, ore, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Team, gold, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Team, threat, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Team, prospects, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(Team, fired_at, FORKPOINT_UINT)},
    {0},
};

static const forkpoint_field mine_fields[] = {
    {FORKPOINT_MEMBER(Mine, at, FORKPOINT_STRUCT), .fields = spot_fields},
    {FORKPOINT_MEMBER(Mine, ore, FORKPOINT_INT)},
    {0},
};

static const forkpoint_field shell_fields[] = {
    {FORKPOINT_MEMBER(Shell, target, FORKPOINT_STRUCT), .fields = spot_fields},
    {FORKPOINT_MEMBER(Shell, fuse, FORKPOINT_INT)},
    {0},
};

static const forkpoint_field world_fields[] = {
    {FORKPOINT_MEMBER(World, frame, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(World, seed, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(World, random, FORKPOINT_UINT)},
    {FORKPOINT_ARRAY(World, teams, FORKPOINT_STRUCT), .fields = team_fields},
    {FORKPOINT_ARRAY(World, workers, FORKPOINT_STRUCT), .fields = worker_fields},
    {FORKPOINT_ARRAY(World, mines, FORKPOINT_STRUCT), .fields = mine_fields},
    {FORKPOINT_MEMBER(World, shells, FORKPOINT_LOCAL)},  // NOLINT(bugprone-sizeof-expression): the pointer's size.
    {FORKPOINT_ARRAY(World, shell_store, FORKPOINT_STRUCT), .fields = shell_fields},
    {FORKPOINT_MEMBER(World, shells_fired, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(World, craters, FORKPOINT_UINT)},
    {FORKPOINT_MEMBER(World, nugget, FORKPOINT_STRUCT), .fields = spot_fields},
    {FORKPOINT_MEMBER(World, wind, FORKPOINT_INT)},
    {FORKPOINT_MEMBER(World, price, FORKPOINT_FLOAT)},
    {0},
};

forkpoint_options game_options(void) {
    forkpoint_options options = forkpoint_make_options();
    options.game = "harvest";
    options.tick_rate = 60;
    options.layout = world_fields;
    options.state_size = sizeof(World);
    return options;
}
