/* The one table of codes that every call returns. */
#ifndef GRAFT_ABI_STATUS_H
#define GRAFT_ABI_STATUS_H

#include <stdint.h>

/* Zero and above is success. A call that returns less has changed nothing, unless its entry says
 * otherwise. */
typedef int32_t GraftStatus;

/* ROW(constant, value, the name in reports and the console, meaning) */
#define GRAFT_STATUS_TABLE(ROW)                                                                    \
    ROW(GRAFT_OK, 0, "ok", "done")                                                                 \
    ROW(GRAFT_QUEUED, 1, "queued", "accepted, and applied at the next flush")                      \
    ROW(GRAFT_ERROR_INVALID_ARGUMENT, -1, "invalid_argument", "an argument is null or malformed")  \
    ROW(GRAFT_ERROR_WRONG_PHASE, -2, "wrong_phase", "the call is not allowed at this time")        \
    ROW(GRAFT_ERROR_OUT_OF_MEMORY, -3, "out_of_memory", "memory ran out")                          \
    ROW(GRAFT_ERROR_OVER_LIMIT, -4, "over_limit", "a limit of the host was reached")               \
    ROW(GRAFT_ERROR_TOO_DEEP, -5, "too_deep", "callbacks are nested too deeply")                   \
    ROW(GRAFT_ERROR_EXCEPTION, -6, "exception", "plugin code threw an exception")                  \
    ROW(GRAFT_ERROR_UNSUPPORTED, -7, "unsupported", "this host does not offer that")               \
    ROW(GRAFT_ERROR_IO, -8, "io", "a file or directory could not be used")                         \
    ROW(GRAFT_ERROR_UNKNOWN_COMMAND, -9, "unknown_command", "there is no such command")            \
    ROW(GRAFT_ERROR_WRONG_THREAD, -10, "wrong_thread", "the call is not allowed on this thread")   \
    ROW(GRAFT_ERROR_FAULT, -11, "fault", "plugin code crashed or hung")                            \
    ROW(GRAFT_ERROR_DAMAGED, -12, "damaged", "the file is cut short or corrupt")                   \
    ROW(GRAFT_ERROR_STALE_HANDLE, -20, "stale_handle", "the actor does not exist any more")        \
    ROW(GRAFT_ERROR_UNKNOWN_ACTOR, -21, "unknown_actor", "no actor has that name")                 \
    ROW(GRAFT_ERROR_UNKNOWN_ARCHETYPE, -22, "unknown_archetype", "no such archetype is loaded")    \
    ROW(GRAFT_ERROR_UNKNOWN_TYPE, -23, "unknown_type", "no such type is loaded")                   \
    ROW(GRAFT_ERROR_UNDECLARED_TYPE, -24, "undeclared_type", "the plugin did not declare it")      \
    ROW(GRAFT_ERROR_UNKNOWN_FIELD, -25, "unknown_field", "the type has no such field")             \
    ROW(GRAFT_ERROR_NOT_LIVE, -26, "not_live", "the actor is inactive or its layer is withheld")   \
    ROW(GRAFT_ERROR_ABSENT, -27, "absent", "the actor does not have that component")               \
    ROW(GRAFT_ERROR_ALREADY_PRESENT, -28, "already_present", "the actor has it already")           \
    ROW(GRAFT_ERROR_MISSING_REQUIREMENT, -29, "missing_requirement", "it needs another component") \
    ROW(GRAFT_ERROR_STILL_REQUIRED, -30, "still_required", "another component needs it")           \
    ROW(GRAFT_ERROR_VETOED, -31, "vetoed", "the component refused to be removed")                  \
    ROW(GRAFT_ERROR_AWAKE_FAILED, -32, "awake_failed", "a component's awake hook failed")          \
    ROW(GRAFT_ERROR_BAD_VALUE, -33, "bad_value", "the value does not fit the field")               \
    ROW(GRAFT_ERROR_SYNTAX, -34, "syntax", "the text is malformed")                                \
    ROW(GRAFT_ERROR_EMBEDDED, -35, "embedded", "the component cannot be added or removed")         \
    ROW(GRAFT_ERROR_UNKNOWN_POOL, -36, "unknown_pool", "no pool has that name")                    \
    ROW(GRAFT_ERROR_POOL_EMPTY, -37, "pool_empty", "all of the pool's instances are in use")       \
    ROW(GRAFT_ERROR_UNKNOWN_SERVICE, -38, "unknown_service", "no running plugin offers it")        \
    ROW(GRAFT_ERROR_UNKNOWN_SLOT, -39, "unknown_slot", "the actor has no such script slot")        \
    ROW(GRAFT_ERROR_UNKNOWN_SCENE, -40, "unknown_scene", "no scene of that name is loaded")        \
    ROW(GRAFT_ERROR_UNKNOWN_PLUGIN, -60, "unknown_plugin", "no such plugin is loaded")             \
    ROW(GRAFT_ERROR_NOT_A_PLUGIN, -61, "not_a_plugin", "the file is not a Graft plugin")           \
    ROW(GRAFT_ERROR_INCOMPLETE_FILE, -62, "incomplete_file", "the file is not completely written") \
    ROW(GRAFT_ERROR_LOAD_FAILED, -63, "load_failed", "the system could not load the library")      \
    ROW(GRAFT_ERROR_ABI_MISMATCH, -64, "abi_mismatch", "the plugin needs another ABI")             \
    ROW(GRAFT_ERROR_BAD_DESCRIPTION, -65, "bad_description", "the plugin's description is wrong")  \
    ROW(GRAFT_ERROR_DUPLICATE, -66, "duplicate", "the name is taken")                              \
    ROW(GRAFT_ERROR_DEPENDENCY, -67, "dependency", "a dependency is missing, too old or cyclic")   \
    ROW(GRAFT_ERROR_LAYOUT_CONFLICT, -68, "layout_conflict", "plugins disagree about a type")      \
    ROW(GRAFT_ERROR_DATA_LOSS, -69, "data_loss", "a stored value would be lost")

#define GRAFT_STATUS_CONSTANT(constant, value, name, meaning) constant = (value),
enum { GRAFT_STATUS_TABLE(GRAFT_STATUS_CONSTANT) };
#undef GRAFT_STATUS_CONSTANT

/* A status's short name, such as "stale_handle". Any thread; the text is static. */
static inline const char* graftStatusName(GraftStatus status) {
#define GRAFT_STATUS_CASE(constant, value, name, meaning) \
    case constant:                                        \
        return name;
    switch (status) {
        GRAFT_STATUS_TABLE(GRAFT_STATUS_CASE)
        default:
            return "unknown";
    }
#undef GRAFT_STATUS_CASE
}

/* What a status means in general. `lastError` in world.h has the particulars of a failed call.
 * Any thread; the text is static. */
static inline const char* graftStatusMeaning(GraftStatus status) {
#define GRAFT_STATUS_CASE(constant, value, name, meaning) \
    case constant:                                        \
        return meaning;
    switch (status) {
        GRAFT_STATUS_TABLE(GRAFT_STATUS_CASE)
        default:
            return "an unknown status";
    }
#undef GRAFT_STATUS_CASE
}

#endif
