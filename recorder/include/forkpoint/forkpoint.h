/* Forkpoint's C API: records a game that keeps its own netcode, and replays it for the tools.
 * docs/own-netcode.md shows where each call goes. C99; link Forkpoint::c.
 *
 * - A recorder is for one thread. Strings are UTF-8. Memory may be freed as soon as a call returns. Only a state that
 *   is a static variable of the executable is read again, by later loads and advances, to catch writes between ticks.
 * - A call that fails returns a code, and forkpoint_last_error() has a sentence. No call crashes on NULL or out of
 *   order, so a game whose recorder failed to open can go on calling.
 * - Where every field of the layout has an address, pass NULL and 0 for the state.
 * - Options, ticks, fields and games grow at their end, and 0 in a new member means "as before". Start options and
 * ticks from their forkpoint_make_ function, which notes the sizes that you built with. A binding does what those
 * functions do.
 */
#ifndef FORKPOINT_FORKPOINT_H
#define FORKPOINT_FORKPOINT_H

#include <forkpoint/detail/toolchain.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(FORKPOINT_C_EXPORTS)
#define FORKPOINT_API __declspec(dllexport)
#elif defined(_WIN32)
#define FORKPOINT_API __declspec(dllimport)
#else
#define FORKPOINT_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** A recording or a replay. */
typedef struct forkpoint_recorder forkpoint_recorder;

/** One of the codes below. Later versions may add codes; numbers never change. */
typedef int forkpoint_result;
enum {
    FORKPOINT_OK = 0,
    FORKPOINT_INVALID_ARGUMENT = 1,
    FORKPOINT_OUT_OF_ORDER = 2,
    FORKPOINT_NOT_FOUND = 4,
    FORKPOINT_ALREADY_EXISTS = 5,
    FORKPOINT_IO = 6,
    FORKPOINT_UNSUPPORTED = 7,
    FORKPOINT_DAMAGED = 8,
    FORKPOINT_LIMIT = 9,
    FORKPOINT_REFUSED = 10,
    FORKPOINT_TIMED_OUT = 11
};

/* Layouts */

/** What the bytes of a field are. */
enum {
    FORKPOINT_BOOL = 1,
    FORKPOINT_INT = 2,
    FORKPOINT_UINT = 3,
    FORKPOINT_FLOAT = 4,  /**< A float or a double, compared by its bits. */
    FORKPOINT_FIXED = 5,  /**< A signed integer with `fraction_bits`. */
    FORKPOINT_STRING = 6, /**< A char array. What follows its first zero is not compared. */
    FORKPOINT_BYTES = 7,
    FORKPOINT_STRUCT = 8,
    FORKPOINT_UNION = 9,    /**< Only the alternative that `selector` picks is compared. It may pick none. */
    FORKPOINT_LOCAL = 10,   /**< Never hashed, compared or recorded: a pointer, or something cosmetic. */
    FORKPOINT_PADDING = 11, /**< Likewise, and never a suspect. Its name is "". */
    /** A pointer to a struct that the layout describes. It is recorded as the path of its target, and never followed.
     */
    FORKPOINT_REFERENCE = 12,
    /* Structs on the heap, each of `size` bytes with those `fields`. */
    FORKPOINT_HEAP = 13, /**< A pointer to `live_count` of them; without that, to one or none. */
    FORKPOINT_POINTERS =
        14,                /**< An array of `count` pointers, or a pointer to `live_count` such. NULLs are left out. */
    FORKPOINT_LINKED = 15, /**< A pointer to the first, from which `link` leads on until NULL or the first again. */
    FORKPOINT_WALKED = 16  /**< Those that `walk` gives. */
};

/** A list of them ends with {0}. This struct never grows. */
typedef struct forkpoint_enumerator {
    const char* name;
    int64_t value;
} forkpoint_enumerator;

/** One member of a struct. A list of them ends with {0}. */
typedef struct forkpoint_field {
    const char* name;
    int kind;                             /**< FORKPOINT_BOOL and so on. */
    size_t offset;                        /**< From the start of the enclosing struct or union. */
    size_t size;                          /**< Of the field, or of one element if it is an array. */
    size_t count;                         /**< Makes the field an array of that many elements. */
    size_t stride;                        /**< From one element to the next, if that is more than `size`. */
    const char* live_count;               /**< An integer beside the array that says how many elements are in use. */
    const struct forkpoint_field* fields; /**< The members of a struct, or the alternatives of a union. */
    const char* selector;                 /**< For a union: the integer or bool beside it that picks. */
    int64_t when;                         /**< For an alternative: the selector's value that picks it. */
    uint32_t fraction_bits;               /**< For FORKPOINT_FIXED. */
    const char* key;    /**< For an array of structs: the member that elements are matched by, if not "id". */
    uint32_t bits;      /**< Makes an integer or a bool a bit-field, of so many bits. */
    uint32_t first_bit; /**< Where they begin in the byte at `offset`; 0 is its lowest. */
    const forkpoint_enumerator* enumerators; /**< For an integer: the names of its values. */
    const void* address; /**< For a field at the top: where it lies, if not at `offset` in the state. */
    size_t link;         /**< For FORKPOINT_LINKED: the offset of each struct's pointer to the next. */
    /** For FORKPOINT_WALKED: gives the struct after `previous`, or the first for NULL. NULL is the end. */
    const void* (*walk)(const void* previous);
} forkpoint_field;

/** The start of a field's initialiser: {FORKPOINT_MEMBER(Unit, pos, FORKPOINT_STRUCT), .fields = point_fields} */
#define FORKPOINT_MEMBER(type, member, member_kind) \
    .name = #member, .kind = (member_kind), .offset = offsetof(type, member), .size = sizeof(((type*)0)->member)
/** The same for an array, with the kind of its elements. */
#define FORKPOINT_ARRAY(type, member, element_kind)                                                                   \
    .name = #member, .kind = (element_kind), .offset = offsetof(type, member), .size = sizeof(((type*)0)->member[0]), \
    .count = sizeof(((type*)0)->member) / sizeof(((type*)0)->member[0])
/** The same for a variable, which is read where it lies whenever the game shows its state. */
#define FORKPOINT_GLOBAL(variable, variable_kind) \
    .name = #variable, .kind = (variable_kind), .size = sizeof(variable), .address = &(variable)
#define FORKPOINT_GLOBAL_ARRAY(variable, element_kind)                        \
    .name = #variable, .kind = (element_kind), .size = sizeof((variable)[0]), \
    .count = sizeof(variable) / sizeof((variable)[0]), .address = (variable)
/** A variable that leads to structs of that type on the heap. */
#define FORKPOINT_OBJECTS(variable, type, variable_kind) \
    .name = #variable, .kind = (variable_kind), .size = sizeof(type), .address = &(variable)

/* Recording */

/** A list of them ends with {0}. This struct never grows. */
typedef struct forkpoint_pair {
    const char* name;
    const char* value;
} forkpoint_pair;

/** Any string or list may be NULL. Never put a user name, host name or address here. */
typedef struct forkpoint_options {
    size_t struct_size;
    size_t field_size; /**< sizeof(forkpoint_field). */

    const char* game;              /**< Must match between peers. */
    const char* peer;              /**< Names the track. The default is the file's name. */
    const char* match_id;          /**< Recordings of different matches are not compared. */
    const char* game_version;      /**< Evidence only. */
    const char* build_id;          /**< The default is made of the linker's build ids. */
    const forkpoint_pair* content; /**< Hashes or versions of content. Must match between peers. */
    const forkpoint_pair* options; /**< What the game needs back to rebuild its start: level, seed, rules. */
    const uint32_t* local_players; /**< Whose input comes from this machine. */
    size_t local_player_count;
    int tick_rate; /**< Ticks a second, or 0 if unknown. */
    /** The deepest that the game ever rolls back, run-ahead included: 0 for lockstep, 32 by default, at most 480.
     * That many frames at the end of a recording may be guesses, and are compared only where peers guessed alike. */
    int prediction_window;
    int64_t first_frame; /**< For a late joiner: the number of the state that it was given. */

    const forkpoint_field* layout; /**< Names the state's bytes. Without it they are compared by offset. */
    size_t state_size;             /**< Of the struct that `layout` describes; 0 if each field has an address. */
    int json;                      /**< States are JSON text. */
    int state_complete;            /**< Declares that the compared state holds everything that a tick reads. */
    int loadable;                  /**< 1 by default. Clear it if a state means nothing in another process. */

    int light;               /**< Keep states and in-tick records only every 30 seconds and around an alarm. */
    int offline;             /**< When the disk falls behind, wait, and do not leave a gap. */
    int overwrite;           /**< An existing file may be replaced, unless it is still being written. */
    const char* source_root; /**< Source lines are stored relative to this folder. */

    /** What built the game; forkpoint_make_options sets both. The executable or shared library that holds the
     * `compiler` string is taken to hold the game. */
    const char* compiler;
    const char* standard_library;

    /** In place of a layout: the name of the state's type, which the tools look up in the game's debug information. */
    const char* type;
    /** For a binding: the name of a language whose code is not the program's own, such as "C#". It is not traced. */
    const char* language;

    /** The file's budget: 100 MB by default, 0 for none. The oldest states are thinned to keep to it. */
    uint64_t max_bytes;
    /** Where the path is a folder: the budget of all this game's recordings there, or 0 for none. To keep to it, the
     * oldest are deleted, and those with an alarm last. */
    uint64_t max_folder_bytes;

    /** Lets the recorder try out how the game computes. forkpoint_make_options sets it; a binding leaves it NULL. */
    int (*arithmetic)(int question, const double* in, double* out);
} forkpoint_options;

/** What goes into one tick. */
typedef struct forkpoint_tick {
    size_t struct_size;
    const void* inputs; /**< Those of player 0, 1 and so on, with nothing in between. */
    size_t input_size;  /**< Of each. In a replay's step it is 0 if their sizes differ. */
    size_t players;
    const size_t* input_sizes; /**< If not NULL, a size for each player, in place of `input_size`. */
    const void* shared;        /**< Compared like input, as disconnect flags should be. */
    size_t shared_size;
    const void* context; /**< Only replayed, as a flag that is off during rollback should be. */
    size_t context_size;
} forkpoint_tick;

/** The defaults. */
static inline forkpoint_options forkpoint_make_options(void) {
    forkpoint_options options;
    memset(&options, 0, sizeof options);
    options.struct_size = sizeof options;
    options.field_size = sizeof(forkpoint_field);
    options.prediction_window = 32;
    options.loadable = 1;
    options.max_bytes = 100000000;
    options.compiler = FORKPOINT_DETAIL_COMPILER;
    options.standard_library = FORKPOINT_DETAIL_LIBRARY;
    options.arithmetic = forkpoint_detail_arithmetic;
    return options;
}

/** A tick with `players` inputs of `input_size` bytes each, and nothing else. */
static inline forkpoint_tick forkpoint_make_tick(const void* inputs, size_t input_size, size_t players) {
    forkpoint_tick tick;
    memset(&tick, 0, sizeof tick);
    tick.struct_size = sizeof tick;
    tick.inputs = inputs;
    tick.input_size = input_size;
    tick.players = players;
    return tick;
}

/** The library's version, as "major.minor.patch". */
FORKPOINT_API const char* forkpoint_version(void);
/** The sentence for this thread's latest failure. It lasts until the next one. Never NULL. */
FORKPOINT_API const char* forkpoint_last_error(void);

/** Creates the file, and any missing folders. A path that ends in a slash is a folder, which gets a new file.
 * `options` may be NULL. After a failure `*recorder` is NULL. */
FORKPOINT_API forkpoint_result forkpoint_open(const char* path, const forkpoint_options* options,
                                              forkpoint_recorder** recorder);
/** Completes the recording or the replay, waits for the disk, frees it, and sets `*recorder` to NULL. Returns the
 * worst fault. */
FORKPOINT_API forkpoint_result forkpoint_close(forkpoint_recorder** recorder);
/** The file that was made: a new name in a folder, or beside a file that is still being written. It lasts as long as
 * the recorder. Empty for NULL and for a replay. */
FORKPOINT_API const char* forkpoint_path(const forkpoint_recorder* recorder);
/** The worst fault so far, such as a full disk or a call out of order. Cheap enough to call every frame. */
FORKPOINT_API forkpoint_result forkpoint_status(const forkpoint_recorder* recorder);
/** The frame that the game stands at: ticks are counted, and a load restores the count. -1 for NULL. A replay counts
 * a tick as it hands out the step, so a tick that needs its number must not take it from here. */
FORKPOINT_API int64_t forkpoint_frame(const forkpoint_recorder* recorder);

/** The game saved the state that it stands at. `token` stands for the buffer, and is never read: its address will
 * do. `state` may be NULL. */
FORKPOINT_API forkpoint_result forkpoint_save(forkpoint_recorder* recorder, const void* token, const void* state,
                                              size_t size);
/** The game went back to that save. If it cannot be followed there, the recording ends with what is final. */
FORKPOINT_API forkpoint_result forkpoint_load(forkpoint_recorder* recorder, const void* token);
/** Call it just before each tick, re-simulated ones too. The tick lasts until the next save, load, observe,
 * guard or advance. */
FORKPOINT_API forkpoint_result forkpoint_advance(forkpoint_recorder* recorder, const forkpoint_tick* tick);
/** Shows the state that the game stands at, where it does not save. Frames without a state are not compared. */
FORKPOINT_API forkpoint_result forkpoint_observe(forkpoint_recorder* recorder, const void* state, size_t size);
/** Watches for writes to the world between ticks. Give it the live state, in the form of a save's, just before each
 * forkpoint_advance and again as soon as the tick's code has run. It copies the state only if it has changed. */
FORKPOINT_API forkpoint_result forkpoint_guard(forkpoint_recorder* recorder, const void* state, size_t size);

/** The game's own checksum of the state that it stands at. */
FORKPOINT_API forkpoint_result forkpoint_checksum(forkpoint_recorder* recorder, uint64_t checksum);
/** The game's own number for the frame that it stands at. It is only displayed. */
FORKPOINT_API forkpoint_result forkpoint_label(forkpoint_recorder* recorder, int64_t number);
/** States up to `frame` are final, although the prediction window has not passed them yet. */
FORKPOINT_API forkpoint_result forkpoint_confirm(forkpoint_recorder* recorder, int64_t frame);
/** Marks a desync that the game noticed: keeps all detail around the frame, and waits up to three seconds until every
 * frame so far is on disk. One that is repeated on every frame counts, and waits, once. */
FORKPOINT_API forkpoint_result forkpoint_alarm(forkpoint_recorder* recorder, int64_t frame);
/** Waits until every frame so far is on disk, with guesses marked as such. */
FORKPOINT_API forkpoint_result forkpoint_flush(forkpoint_recorder* recorder, uint32_t timeout_ms);

/* Inside a tick. `file` may be NULL. */

/** The last two arguments of the calls below. */
#define FORKPOINT_HERE __FILE__, __LINE__

/** A checkpoint: the tools name the first one at which two peers' bytes differ. Leave padding out. */
FORKPOINT_API forkpoint_result forkpoint_trace(forkpoint_recorder* recorder, const char* name, const void* value,
                                               size_t size, const char* file, uint32_t line);
/** Something happened that every peer should see. Leave padding out. */
FORKPOINT_API forkpoint_result forkpoint_event(forkpoint_recorder* recorder, const char* type, const void* data,
                                               size_t size, const char* file, uint32_t line);
/** The game's generator gave `value`, below `bound` if that is not 0. Between ticks it is recorded as a stray draw. */
FORKPOINT_API forkpoint_result forkpoint_draw(forkpoint_recorder* recorder, uint64_t value, uint64_t bound,
                                              const char* file, uint32_t line);

/* Replay. The game's hooks stay in place, and get the replay as their recorder. */

/** How to run the game without its netcode. Leave out what it does not have. */
typedef struct forkpoint_game {
    /** Builds the start of the match from forkpoint_replay_option and forkpoint_replay_is_local, or refuses. */
    void (*start)(forkpoint_recorder* replay);
    /** The code that the game really saves and loads with. A buffer is all zeros before its first save. */
    void (*save)(void* buffer);
    void (*load)(const void* buffer);
    void (*advance)(const forkpoint_tick* tick);
    const void* state; /**< The live world, as the game shows it. */
    size_t state_size; /**< If not that of the options. */
    /** A recording whose ticks have other inputs than these is refused. 0 leaves that check to `advance`. */
    size_t players;
    size_t input_size;
    /** Of a buffer, if the game does not save a copy of its state. A pointer's will do for one that allocates. */
    size_t save_size;
    /** In place of `state`: calls forkpoint_observe, and forkpoint_checksum if the game records one. */
    void (*observe)(forkpoint_recorder* replay);
    /** Takes a state from another process, as a late joiner does. Without it `load` does, unless `save_size` is set. */
    void (*adopt)(const void* state, size_t size);
} forkpoint_game;

/** What forkpoint_replay_main calls. */
FORKPOINT_API int forkpoint_replay_game(int argc, char* const* argv, const forkpoint_options* options,
                                        const forkpoint_game* game, size_t game_size);

/** Call it first in `main`, with the options that the game records with; they are read after `start`. Without
 * `--forkpoint-replay` among the arguments it does nothing and returns -1. With it, it plays the whole replay and
 * returns the program's exit code. */
static inline int forkpoint_replay_main(int argc, char* const* argv, const forkpoint_options* options,
                                        const forkpoint_game* game) {
    return forkpoint_replay_game(argc, argv, options, game, sizeof *game);
}

/* The same step by step, for a binding, or for a game that must keep its own loop. */

/** What a step asks of the game. Numbers never change. Refuse an action that you do not know. */
enum {
    FORKPOINT_STEP_SAVE = 1,    /**< Save the world into a buffer of your own for `slot`. */
    FORKPOINT_STEP_LOAD = 2,    /**< Load the world from that buffer. */
    FORKPOINT_STEP_ADVANCE = 3, /**< Run one tick on `tick`. Its sizes come from a file, so check them. */
    FORKPOINT_STEP_OBSERVE = 4, /**< Call forkpoint_observe, and forkpoint_checksum if the game records one. */
    FORKPOINT_STEP_ADOPT = 5    /**< Load `state`, as a late joiner does. Its local fields are zeros. */
};

/** Slots count from 0 and stay below this. */
enum { FORKPOINT_MAX_SLOTS = 1024 };

/** It belongs to the library, and may grow at its end. */
typedef struct forkpoint_step {
    int action;
    uint32_t slot;
    int64_t frame; /**< The tick to run, or the state to save, load, observe or adopt. */
    const forkpoint_tick* tick;
    const void* state;
    size_t state_size;
} forkpoint_step;

/** Call it first in `main`. NULL unless `--forkpoint-replay` is among the arguments. Otherwise build the game from
 * the recorded options and seat, begin, do each step, and exit with 0 if forkpoint_close succeeds. */
FORKPOINT_API forkpoint_recorder* forkpoint_replay_open(int argc, char* const* argv);
/** A recorded option, or NULL. It lasts as long as the replay, and comes from a file, so check it. */
FORKPOINT_API const char* forkpoint_replay_option(const forkpoint_recorder* replay, const char* name);
/** Whether the player is local in the seat to play in. One experiment changes the seat. */
FORKPOINT_API int forkpoint_replay_is_local(const forkpoint_recorder* replay, uint32_t player);
/** Takes the options that this program would record with. */
FORKPOINT_API forkpoint_result forkpoint_replay_begin(forkpoint_recorder* replay, const forkpoint_options* options);
/** The next step, valid until the next call. NULL at the end, and after a failure. */
FORKPOINT_API const forkpoint_step* forkpoint_replay_next(forkpoint_recorder* replay);
/** Ends the replay, and tells the user why this program cannot rebuild the match. */
FORKPOINT_API void forkpoint_replay_refuse(forkpoint_recorder* replay, const char* reason);

#ifdef __cplusplus
}
#endif

#endif
