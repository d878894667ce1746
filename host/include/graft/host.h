/* The host in C, as the shared library libgraft_host exports it. See docs/c-host.md.
 *
 * Growth. The rules of abi/base.h hold: a struct that starts with `structSize` may gain members at
 * its end, and zero always means the default. A later release may also add functions, flags, and
 * members of the JSON that it gives. Nothing else changes.
 *
 * Handles. A GraftRuntime, GraftHostWorld, GraftSampler or GraftTools is known by a pointer that
 * leads nowhere. One that has ended gives GRAFT_ERROR_STALE_HANDLE, and never reaches another.
 *
 * Texts. Each is UTF-8 and ends with a zero byte. A pointer argument is borrowed for the call
 * alone, unless its entry says otherwise. It may be null only where it is called optional. Values
 * are JSON, as scenes spell them.
 *
 * Results. A `char**` gets a text that is the caller's, to be given to graftHostFree. After a
 * failure it is null, and so is a handle, unless the entry says otherwise.
 *
 * Threads. Unless an entry says otherwise, it is called on the game thread: the one that made the
 * Runtime, until another adopts it. Elsewhere it fails with GRAFT_ERROR_WRONG_THREAD. [read] means
 * any number of threads, while the game thread is in no call. That check finds mistakes, and is no
 * lock. Runtimes share nothing, and may each have a thread.
 *
 * Callbacks. The log's callback, a linked plugin's hooks and a command may call this API. What the
 * host would defer for a plugin, it defers for them. An entry marked [between frames] gives
 * GRAFT_ERROR_WRONG_PHASE in any callback but a command, and one marked [outermost] in a command
 * too. No exception or long jump may leave a callback.
 *
 * Failure. A status below zero; graftHostLastError then has the cause. No exception leaves the
 * host. */
#ifndef GRAFT_HOST_H
#define GRAFT_HOST_H

#include <graft/abi/plugin.h>

/* The API that this header describes. It rises with each release in which the API has grown. */
#define GRAFT_HOST_API_VERSION 1U

#if !defined(_WIN32)
#define GRAFT_HOST_VISIBLE __attribute__((visibility("default")))
#elif defined(GRAFT_DETAIL_BUILDS_HOST)
#define GRAFT_HOST_VISIBLE __declspec(dllexport)
#else
#define GRAFT_HOST_VISIBLE __declspec(dllimport)
#endif

#ifdef __cplusplus
#define GRAFT_HOST_API extern "C" GRAFT_HOST_VISIBLE
#else
#define GRAFT_HOST_API GRAFT_HOST_VISIBLE
#endif

/* A set of plugins, and any number of Worlds that they run in. */
typedef struct GraftRuntime GraftRuntime;
/* A World as its engine sees it, by names. GraftWorld is a plugin's view of one. */
typedef struct GraftHostWorld GraftHostWorld;
/* Reads chosen numbers of many actors at once. */
typedef struct GraftSampler GraftSampler;
/* The console, building on save, and the link that `graft-sandbox attach` opens. */
typedef struct GraftTools GraftTools;

/* Each entry names the flags that it takes, and refuses any other. */
typedef uint32_t GraftHostFlags;
enum {
    GRAFT_HOST_FORCE = 1,   /* A stored value that does not fit is reset, and refuses nothing. */
    GRAFT_HOST_CASCADE = 2, /* The plugins that depend on it are unloaded too. */
    GRAFT_HOST_STRICT = 4,  /* What nobody knows in a scene is an error, and not a warning. */
    GRAFT_HOST_JSON = 8     /* A save is text, and not a snapshot. */
};

/* ---- The library. All four work on any thread. ---- */

/* The GRAFT_HOST_API_VERSION of the library. */
GRAFT_HOST_API uint32_t graftHostVersion(void);

/* Why this thread's latest failed call failed: what failed, on what, and where possible what to do.
 * It is never null, has at most 4,095 bytes, and lasts until the thread's next failure. */
GRAFT_HOST_API const char* graftHostLastError(void);

/* graftStatusName, for a language that cannot read abi/status.h. The text is static. */
GRAFT_HOST_API const char* graftHostStatusName(GraftStatus status);

/* Frees a result. It accepts null, and the Runtime may have ended. */
GRAFT_HOST_API void graftHostFree(void* result);

/* ---- A Runtime ---- */

/* Gets each entry of the log, on the game thread. `source` is the plugin that speaks, or "graft".
 * `text` is exactly what was logged, so it may hold any bytes; a zero follows the `size` of them.
 * Both last for the call. */
typedef void (*GraftLogCallback)(void* userData, GraftLogLevel level, const char* source,
                                 const char* text, size_t size);

typedef uint32_t GraftRuntimeFlags;
enum {
    GRAFT_RUNTIME_NO_GUARD = 1, /* A plugin's crash ends the process. */
    GRAFT_RUNTIME_NO_PROBE = 2, /* No new build is first opened in a probe process. */
    GRAFT_RUNTIME_IN_PLACE = 4, /* Plugins have no private copies, and cannot be reloaded. */
    GRAFT_RUNTIME_SHIPPING = 7  /* All three, for a finished game. */
};

/* What the rest of the game does once a plugin is suspended. */
typedef uint32_t GraftFaultPolicy;
enum { GRAFT_FAULTS_GO_ON = 0, GRAFT_FAULTS_PAUSE = 1, GRAFT_FAULTS_ABORT = 2 };

/* Each member is optional. */
typedef struct GraftRuntimeOptions {
    uint32_t structSize;
    GraftRuntimeFlags flags;
    /* By default, standard error. Both must last until graftRuntimeDestroy has returned. */
    GraftLogCallback log;
    void* logUserData;
    /* Where the standard plugins are, to be loaded as they are needed. By default, nowhere. */
    const char* standardDirectory;
    /* For the private copies of plugins. By default, the system's. */
    const char* temporaryDirectory;
    /* Where gameplay's save slots live. By default, gameplay cannot save. */
    const char* saveDirectory;
    /* Where assets are looked for first. */
    const char* const* assetDirectories;
    size_t assetDirectoryCount;
    /* The threads that run parallel components. By default, one for each core. */
    uint32_t workers;
    GraftFaultPolicy faultPolicy;
    /* The seconds that a probe may take. By default, 5. */
    double probeLimit;
    /* The seconds after which one call into a plugin counts as hung. By default, never. */
    double watchdog;
} GraftRuntimeOptions;

/* Any thread, which becomes the game thread. `version` is GRAFT_HOST_API_VERSION; an older library
 * gives GRAFT_ERROR_ABI_MISMATCH. `options` is optional. The library stays loaded for as long as
 * the Runtime lasts. */
GRAFT_HOST_API GraftStatus graftRuntimeCreate(uint32_t version, const GraftRuntimeOptions* options,
                                              GraftRuntime** runtime);

/* Ends its tools, its Worlds and its plugins. It accepts null. What the teardown calls back finds
 * their handles stale. Any thread, once the game thread is done with its calls. [outermost] */
GRAFT_HOST_API GraftStatus graftRuntimeDestroy(GraftRuntime* runtime);

/* Makes the calling thread the game thread. The previous one must be done with its calls.
 * [outermost] */
GRAFT_HOST_API GraftStatus graftRuntimeAdoptThread(GraftRuntime* runtime);

/* Writes to the log, as a plugin named `source` would. */
GRAFT_HOST_API GraftStatus graftRuntimeLog(GraftRuntime* runtime, GraftLogLevel level,
                                           const char* source, const char* text);

/* An entry with a `report` gives the code of its first refusal, and graftHostLastError has them
 * all. `report` is optional. It gets the report as the console prints it, also after a refusal; or
 * null if there was nothing to do. From a callback, a change of plugins waits for the end of the
 * frame, and gives GRAFT_QUEUED. */

/* Loads the plugins in these directories, in the order of their dependencies. A refused plugin is
 * left out and the others load, although the call fails. */
GRAFT_HOST_API GraftStatus graftRuntimeLoadDirectories(GraftRuntime* runtime,
                                                       const char* const* directories, size_t count,
                                                       char** report);

/* Loads an unloaded plugin by its name, or a file by its name or path. Takes GRAFT_HOST_FORCE. */
GRAFT_HOST_API GraftStatus graftRuntimeLoad(GraftRuntime* runtime, const char* plugin,
                                            GraftHostFlags flags, char** report);

/* Adds plugins that are part of the program, such as the engine's own: all of them or none. Each
 * describes itself during the call. Their functions must last as long as the Runtime. */
GRAFT_HOST_API GraftStatus graftRuntimeLink(GraftRuntime* runtime,
                                            const GraftPlugin* const* plugins, size_t count,
                                            char** report);

/* Reloads the named plugins, changed or not; or with a `count` of zero, takes all changed and new
 * files. It applies to all of them or to none. Takes GRAFT_HOST_FORCE. */
GRAFT_HOST_API GraftStatus graftRuntimeReload(GraftRuntime* runtime, const char* const* plugins,
                                              size_t count, GraftHostFlags flags, char** report);

/* Unloads a plugin and parks its data. Takes GRAFT_HOST_CASCADE. */
GRAFT_HOST_API GraftStatus graftRuntimeUnload(GraftRuntime* runtime, const char* plugin,
                                              GraftHostFlags flags, char** report);

/* Wakes a plugin that a fault has suspended. */
GRAFT_HOST_API GraftStatus graftRuntimeResume(GraftRuntime* runtime, const char* plugin,
                                              char** report);

/* From now on, finished builds are prepared in the background. [between frames] */
GRAFT_HOST_API GraftStatus graftRuntimeWatch(GraftRuntime* runtime);

/* Applies the builds that are prepared, and the edits of scene files and assets. A refused build
 * holds up no other, although the call fails. */
GRAFT_HOST_API GraftStatus graftRuntimeApplyChanges(GraftRuntime* runtime, char** report);

/* The latest report that applied or refused anything, also of a change that was queued. */
GRAFT_HOST_API GraftStatus graftRuntimeLastReport(GraftRuntime* runtime, char** json);

/* A list of objects with "name", "version", "generation", "state" and "file", and for a suspended
 * plugin "fault". */
GRAFT_HOST_API GraftStatus graftRuntimePlugins(GraftRuntime* runtime, char** json);

/* Makes an asset's name stand for these bytes, whatever file there is. [between frames] */
GRAFT_HOST_API GraftStatus graftRuntimeSetAsset(GraftRuntime* runtime, const char* name,
                                                const void* bytes, size_t size);

/* The file that an asset's name stands for, for a renderer's images and sounds. */
GRAFT_HOST_API GraftStatus graftRuntimeFindAsset(GraftRuntime* runtime, const char* name,
                                                 char** file);

/* ---- Worlds and frames ---- */

typedef struct GraftWorldOptions {
    uint32_t structSize;
    /* Of its random numbers. */
    uint64_t seed;
} GraftWorldOptions;

/* `options` is optional. The World lasts until graftWorldEnd, or as long as the Runtime.
 * [between frames] */
GRAFT_HOST_API GraftStatus graftWorldCreate(GraftRuntime* runtime, const GraftWorldOptions* options,
                                            GraftHostWorld** world);

/* Tears down its actors, and ends its samplers. It accepts null. What the teardown calls back finds
 * the handle stale. [outermost] */
GRAFT_HOST_API GraftStatus graftWorldEnd(GraftHostWorld* world);

/* Runs one frame of `dt` seconds. If a plugin faults, the frame is finished without it, and the
 * fault is the result. [between frames] */
GRAFT_HOST_API GraftStatus graftWorldStep(GraftHostWorld* world, double dt);

typedef struct GraftWorldInfo {
    uint32_t structSize;
    /* Not zero if a value may be half written, because of a fault. */
    uint32_t hasFaulted;
    /* How many frames have run, and the seconds of World time. */
    uint64_t frame;
    double time;
    /* Living ones, active or not. */
    uint64_t actors;
} GraftWorldInfo;

/* Fills `info` as far as its `structSize` says. [read] */
GRAFT_HOST_API GraftStatus graftWorldInfo(GraftHostWorld* world, GraftWorldInfo* info);

/* A digest of its state, for comparing two runs of one release. [read] [between frames] */
GRAFT_HOST_API GraftStatus graftWorldHash(GraftHostWorld* world, uint64_t* hash);

/* What gameplay has done that concerns the engine. */
typedef uint32_t GraftHostEvents;
enum { GRAFT_HOST_WANTS_TO_QUIT = 1, GRAFT_HOST_OPENED_A_SLOT = 2 };

/* Those since the previous call. [between frames] */
GRAFT_HOST_API GraftStatus graftWorldTakeEvents(GraftHostWorld* world, GraftHostEvents* events);

/* The view that a linked plugin has, for the typed calls and queries of abi/world.h. It lasts until
 * the plugin is unloaded or the World ends. */
GRAFT_HOST_API GraftStatus graftWorldViewOf(GraftHostWorld* world, const char* plugin,
                                            GraftWorld** view);

/* Says that a peer has joined, or with a `joined` of zero that it has left. [between frames] */
GRAFT_HOST_API GraftStatus graftWorldSetPeer(GraftHostWorld* world, uint64_t peer, int joined);

/* ---- Scenes. If one has a mistake, nothing changes. ---- */

/* Each adds a scene to what is there. `source` names a text in messages. They take
 * GRAFT_HOST_STRICT. */
GRAFT_HOST_API GraftStatus graftWorldLoadScene(GraftHostWorld* world, const char* file,
                                               GraftHostFlags flags);
GRAFT_HOST_API GraftStatus graftWorldLoadSceneText(GraftHostWorld* world, const char* json,
                                                   const char* source, GraftHostFlags flags);

/* Applies what has been edited in a loaded scene: in the optional `json`, or else in its file.
 * [between frames] */
GRAFT_HOST_API GraftStatus graftWorldReloadScene(GraftHostWorld* world, const char* source,
                                                 const char* json);

/* Destroys what is left of the scenes that were loaded from that file or source. */
GRAFT_HOST_API GraftStatus graftWorldUnloadScene(GraftHostWorld* world, const char* source);

/* ---- Actors ---- */

/* Each member is optional. */
typedef struct GraftSpawnOptions {
    uint32_t structSize;
    /* Not zero for an actor that begins switched off. */
    uint32_t inactive;
    const char* name;
    const char* layer;
} GraftSpawnOptions;

/* `archetype` may name a prefab, or be empty for an actor with no components. `options` and `actor`
 * are optional. */
GRAFT_HOST_API GraftStatus graftWorldSpawn(GraftHostWorld* world, const char* archetype,
                                           const GraftSpawnOptions* options, GraftActor* actor);
GRAFT_HOST_API GraftStatus graftWorldDestroy(GraftHostWorld* world, GraftActor actor);

/* A living actor, by its name, or by its handle as JSON has it, such as "#3:1". [read] */
GRAFT_HOST_API GraftStatus graftWorldFind(GraftHostWorld* world, const char* reference,
                                          GraftActor* actor);

/* How many living actors an archetype or a prefab has. [read] */
GRAFT_HOST_API GraftStatus graftWorldCount(GraftHostWorld* world, const char* archetype,
                                           uint64_t* count);

/* An object with "handle", "name", "archetype", "layer", "active", "live", "parent" and
 * "components". [read] [between frames] */
GRAFT_HOST_API GraftStatus graftWorldDescribe(GraftHostWorld* world, GraftActor actor, char** json);

/* Each sets a switch, and runs the hooks before it returns. */
GRAFT_HOST_API GraftStatus graftWorldSetActive(GraftHostWorld* world, GraftActor actor, int active);
GRAFT_HOST_API GraftStatus graftWorldSetEnabled(GraftHostWorld* world, GraftActor actor,
                                                const char* component, int enabled);

/* Adds a component with its default value, or removes one. */
GRAFT_HOST_API GraftStatus graftWorldAdd(GraftHostWorld* world, GraftActor actor,
                                         const char* component);
GRAFT_HOST_API GraftStatus graftWorldRemove(GraftHostWorld* world, GraftActor actor,
                                            const char* component);

/* ---- Values by name. `path` is such as "items[2].name". It is optional, for the whole. ---- */

/* [read] */
GRAFT_HOST_API GraftStatus graftWorldGet(GraftHostWorld* world, GraftActor actor,
                                         const char* component, const char* path, char** json);

/* A notified write. It changes nothing unless all of the value fits. */
GRAFT_HOST_API GraftStatus graftWorldSet(GraftHostWorld* world, GraftActor actor,
                                         const char* component, const char* path, const char* json);

/* The same for a number, with no text. A boolean reads as 0 or 1, and a large integer is rounded.
 * Reading anything else gives GRAFT_ERROR_BAD_VALUE. The first is [read]. */
GRAFT_HOST_API GraftStatus graftWorldGetNumber(GraftHostWorld* world, GraftActor actor,
                                               const char* component, const char* path,
                                               double* number);
GRAFT_HOST_API GraftStatus graftWorldSetNumber(GraftHostWorld* world, GraftActor actor,
                                               const char* component, const char* path,
                                               double number);

/* For a resource, such as the input. Nothing is notified. The first is [read]. */
GRAFT_HOST_API GraftStatus graftWorldGetResource(GraftHostWorld* world, const char* resource,
                                                 const char* path, char** json);
GRAFT_HOST_API GraftStatus graftWorldSetResource(GraftHostWorld* world, const char* resource,
                                                 const char* path, const char* json);

/* Each queues a message: for one actor, or for all that subscribe. `json` is optional, and fields
 * that it leaves out have their defaults. A `peer` of zero is local. */
GRAFT_HOST_API GraftStatus graftWorldSend(GraftHostWorld* world, GraftActor actor,
                                          const char* message, const char* json, uint64_t peer);
GRAFT_HOST_API GraftStatus graftWorldEmit(GraftHostWorld* world, const char* message,
                                          const char* json, uint64_t peer);

/* ---- Bulk reads ---- */

/* A number, a boolean or an enum that lies in a type, or in the structs in it. */
typedef struct GraftQuantity {
    const char* type;
    const char* path;
} GraftQuantity;

/* Its rows are those of the swarm `type`, or the actors on which the component `type` runs; none
 * while it is neither. It goes by names, so it carries on through reloads. It lasts until
 * graftSamplerDestroy, or as long as the World. One thread at a time may use it. [read] */
GRAFT_HOST_API GraftStatus graftSamplerCreate(GraftHostWorld* world, const char* type,
                                              const GraftQuantity* quantities, size_t count,
                                              GraftSampler** sampler);

/* It accepts null. Any thread. */
GRAFT_HOST_API GraftStatus graftSamplerDestroy(GraftSampler* sampler);

/* Its arrays are the sampler's, and last until its next read or its end. */
typedef struct GraftSamples {
    uint32_t structSize;
    size_t rows;
    /* One for each row. Null for a swarm, and with no rows. */
    const GraftActor* actors;
    /* Row by row, one for each quantity. NaN where there is no such component or field. */
    const float* numbers;
    /* For the `changedSince` of a later read. */
    GraftMoment moment;
} GraftSamples;

/* Fills `samples` as far as its `structSize` says. A `changedSince` of zero gives all rows. Any
 * other leaves out the actors whose sampled components have certainly not changed since then.
 * [read] [between frames] */
GRAFT_HOST_API GraftStatus graftSamplerRead(GraftSampler* sampler, GraftMoment changedSince,
                                            GraftSamples* samples);

/* The living actors that have gained or lost the sampler's component since the previous call. The
 * arrays last until the next call or the sampler's end. [between frames] */
GRAFT_HOST_API GraftStatus graftSamplerUpdateRoster(GraftSampler* sampler,
                                                    GraftRosterChanges* changes);

/* ---- Saves and history. All are [between frames]. ---- */

/* Writes all state: as JSON if the name ends in .json, and otherwise as a snapshot. If it fails,
 * the file is as it was. */
GRAFT_HOST_API GraftStatus graftWorldSave(GraftHostWorld* world, const char* file);

/* The same into memory. A zero follows the `size` bytes. Takes GRAFT_HOST_JSON. */
GRAFT_HOST_API GraftStatus graftWorldSaveBytes(GraftHostWorld* world, GraftHostFlags flags,
                                               char** bytes, size_t* size);

/* Each replaces all state with a save's, in either format, or changes nothing. The history is
 * forgotten, and a GraftActor from before is void. They take GRAFT_HOST_FORCE. */
GRAFT_HOST_API GraftStatus graftWorldOpen(GraftHostWorld* world, const char* file,
                                          GraftHostFlags flags, char** report);
GRAFT_HOST_API GraftStatus graftWorldOpenBytes(GraftHostWorld* world, const void* bytes,
                                               size_t size, GraftHostFlags flags, char** report);

typedef struct GraftHistoryOptions {
    uint32_t structSize;
    /* How far back the World can go. By default, 600. */
    uint64_t frames;
    /* In bytes. Beyond it the oldest frames are forgotten. By default, 256 MiB. */
    size_t memory;
    /* The frames from one checkpoint to the next. By default, 120. */
    uint64_t interval;
} GraftHistoryOptions;

/* From now on it keeps checkpoints and all that comes from outside. `options` is optional. */
GRAFT_HOST_API GraftStatus graftWorldKeepHistory(GraftHostWorld* world,
                                                 const GraftHistoryOptions* options);
GRAFT_HOST_API GraftStatus graftWorldForgetHistory(GraftHostWorld* world);

typedef struct GraftHistoryInfo {
    uint32_t structSize;
    /* Not zero if there is anything to replay. */
    uint32_t canReplay;
    /* The frames that a rewind and a replay can reach. */
    uint64_t oldest;
    uint64_t newest;
    size_t bytes;
} GraftHistoryInfo;

/* Fills `info` as far as its `structSize` says. */
GRAFT_HOST_API GraftStatus graftWorldHistory(GraftHostWorld* world, GraftHistoryInfo* info);

/* Goes back by `frames`, which can then be replayed until the next step. `json` is optional, and
 * gets "frame", "replayed", "codeChanged", "approximate" and "detour". The last is empty, or says
 * why "frame" is only the nearest that could be reached. Takes GRAFT_HOST_FORCE. */
GRAFT_HOST_API GraftStatus graftWorldRewind(GraftHostWorld* world, uint64_t frames,
                                            GraftHostFlags flags, char** json);

/* For rollback netcode: goes back, and discards those frames with all of their input. */
GRAFT_HOST_API GraftStatus graftWorldRollBack(GraftHostWorld* world, uint64_t frames);

/* Runs up to `frames` rewound or recorded frames again. `json` is optional, and gets "frame" and
 * "difference": null, or the first thing in which this run differs from the one that it repeats. */
GRAFT_HOST_API GraftStatus graftWorldReplay(GraftHostWorld* world, uint64_t frames, char** json);

/* Writes the World as it is, and then each frame and input as it comes. Stopping gives the first
 * failure to write. */
GRAFT_HOST_API GraftStatus graftWorldRecord(GraftHostWorld* world, const char* file);
GRAFT_HOST_API GraftStatus graftWorldStopRecording(GraftHostWorld* world);

/* Opens the beginning of such a file, and leaves the rest to a replay. Takes GRAFT_HOST_FORCE. */
GRAFT_HOST_API GraftStatus graftWorldOpenRecording(GraftHostWorld* world, const char* file,
                                                   GraftHostFlags flags, char** report);

/* ---- The tools. See docs/tools.md. Unless an entry says otherwise, it is [between frames]. ----
 */

/* They keep the log from now on, so make them before plugins are loaded. They last until
 * graftToolsDestroy, or as long as the Runtime. [outermost] */
GRAFT_HOST_API GraftStatus graftToolsCreate(GraftRuntime* runtime, GraftTools** tools);

/* It accepts null. [outermost] */
GRAFT_HOST_API GraftStatus graftToolsDestroy(GraftTools* tools);

/* Each member is optional. */
typedef struct GraftToolsWorldOptions {
    uint32_t structSize;
    /* Not zero if the history begins only when a first client attaches. */
    uint32_t historyWaitsForClient;
    /* What `rewind` and `who` can reach. Here `frames` is 1,800 by default. A World that keeps a
     * history already is left as it is. */
    const GraftHistoryOptions* history;
    /* The length of a frame for the command `step`, until graftToolsStep gives another. By default,
     * a sixtieth of a second. */
    double dt;
    /* A file in which a JSON Schema of scenes is kept up to date. */
    const char* schemaFile;
    /* Not zero if the tools begin no history. */
    uint32_t noHistory;
    /* For the scenes that commands load. Takes GRAFT_HOST_STRICT. */
    GraftHostFlags sceneFlags;
} GraftToolsWorldOptions;

/* Chooses the World that commands act on, until the next call or the World's end. `options` is
 * optional. [outermost] */
GRAFT_HOST_API GraftStatus graftToolsUseWorld(GraftTools* tools, GraftHostWorld* world,
                                              const GraftToolsWorldOptions* options);

typedef struct GraftBuildOptions {
    uint32_t structSize;
    /* For `sh`, or on Windows for `cmd`. */
    const char* command;
    /* The folders whose sources start a build when they are saved. */
    const char* const* sources;
    size_t sourceCount;
    /* Optional: where the command runs. By default, the working folder. */
    const char* folder;
    /* Optional: folders that the build writes to, and that are not watched. */
    const char* const* outputs;
    size_t outputCount;
} GraftBuildOptions;

/* Runs a command whenever a source is saved, and has the Runtime watch for its plugins. */
GRAFT_HOST_API GraftStatus graftToolsBuildOnSave(GraftTools* tools,
                                                 const GraftBuildOptions* options);

/* Serves the console at a local socket, or on Windows at a named pipe, to this user alone. */
GRAFT_HOST_API GraftStatus graftToolsListen(GraftTools* tools, const char* path);

/* Call it once in each turn of the loop, also while the game is held. It takes the place of
 * graftRuntimeApplyChanges, and answers the clients for a short time. [outermost] */
GRAFT_HOST_API GraftStatus graftToolsUpdate(GraftTools* tools, char** report);

/* Takes the place of graftWorldStep. It runs no frame while the game is held. After a rewind it
 * replays the next frame, until something is edited. [outermost] */
GRAFT_HOST_API GraftStatus graftToolsStep(GraftTools* tools, double dt);

/* For a loop with time to spare: sleeps for up to an hour, and answers each client as soon as it
 * asks. [outermost] */
GRAFT_HOST_API GraftStatus graftToolsSleep(GraftTools* tools, double seconds);

typedef uint32_t GraftToolsState;
enum {
    /* The next step runs a new frame. Write input only then: a write ends a replay. */
    GRAFT_TOOLS_LIVE = 1,
    GRAFT_TOOLS_HELD = 2,
    GRAFT_TOOLS_REPLAYING = 4,
    /* A replayed frame has differed from its first run. */
    GRAFT_TOOLS_DIVERGED = 8,
    /* `savescene` has something to write. */
    GRAFT_TOOLS_UNSAVED_EDITS = 16
};

GRAFT_HOST_API GraftStatus graftToolsState(GraftTools* tools, GraftToolsState* state);

/* Takes the place of graftWorldTakeEvents. */
GRAFT_HOST_API GraftStatus graftToolsTakeEvents(GraftTools* tools, GraftHostEvents* events);

/* Runs one line of the console, and fails as its command does. `json` is optional, and gets the
 * value of the reply. */
GRAFT_HOST_API GraftStatus graftToolsRun(GraftTools* tools, const char* line, char** json);

/* What a line gives for the placeholders of its command's usage. All of it lasts for the call. */
typedef struct GraftCommandArguments {
    uint32_t structSize;
    /* true|false. */
    uint32_t on;
    /* ACTOR: a living one. */
    GraftActor actor;
    /* N, SIZE, FRAME, FRAMES or PEER, and not zero if the line has it. */
    uint64_t count;
    uint32_t hasCount;
    /* NUMBER. */
    double number;
    /* JSON, which takes the rest of the line. Null if the line has none. */
    const char* json;
    /* All other words. An optional word that was left out is missing. */
    const char* const* words;
    size_t wordCount;
} GraftCommandArguments;

typedef struct GraftCommand {
    uint32_t structSize;
    /* Not zero if it changes nothing, so that a client may subscribe to its value. */
    uint32_t isQuery;
    /* Such as "give ACTOR ITEM [N]". It is both the help text and the grammar. */
    const char* usage;
    /* Runs on the game thread, between frames. A status below zero is the command's error. It and
     * `userData` must last as long as the tools. */
    GraftStatus (*run)(void* userData, GraftTools* tools, const GraftCommandArguments* arguments);
    void* userData;
} GraftCommand;

/* Fails if the usage is malformed, or if its name is taken. [outermost] */
GRAFT_HOST_API GraftStatus graftToolsAddCommand(GraftTools* tools, const GraftCommand* command);

/* Only in a command: sets the value of its reply, which is null until then. */
GRAFT_HOST_API GraftStatus graftToolsReply(GraftTools* tools, const char* json);

/* Only in a command: gives `error`, which is below zero, for the command to return. The reply then
 * has `message`. A command that returns the failure of another call has that call's message. */
GRAFT_HOST_API GraftStatus graftToolsFail(GraftTools* tools, GraftStatus error,
                                          const char* message);

#endif
