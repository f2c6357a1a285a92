/* The bugs that the two games can be started with. Each is a branch beside the right code.
 *
 * A comment such as `@global` marks a line that a verdict on that bug should name, and `~global` one that lies on the
 * way from there to the state. Only the scoreboard test reads them. */
#ifndef BLAME_FAULTS_H
#define BLAME_FAULTS_H

typedef enum Fault {
    NO_FAULT,
    FAULT_GLOBAL,
    FAULT_FUNCTION_STATIC,
    FAULT_THREAD_LOCAL,
    FAULT_SHALLOW_POOL,
    FAULT_LIST_ORDER,
    FAULT_SHORT_KEY,
    FAULT_LEFT_OUT,
    FAULT_LOCAL_SEAT,
    FAULT_CAMERA,
    FAULT_PREVIEW,
    FAULT_ADDRESS_HASH,
    FAULT_UNSET_MEMBER,
    FAULT_UNSET_LOCAL,
    FAULT_FREED_MEMORY,
    FAULT_ROUNDING_MODE,
    FAULT_CORE_COUNT,
    FAULT_UNJOINED_JOB,
    FAULT_ARGUMENT_ORDER,
    FAULT_CLOCK,
    FAULT_RAND,
    FAULT_RENDERER_WRITES,
    FAULT_COUNT
} Fault;

#endif
