/* The declarations of version 1 of the host's C API, without their comments. */
#ifndef GRAFT_HOST_H
#define GRAFT_HOST_H
#include <graft/abi/plugin.h>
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
typedef struct GraftRuntime GraftRuntime;
typedef struct GraftHostWorld GraftHostWorld;
typedef struct GraftSampler GraftSampler;
typedef struct GraftTools GraftTools;
typedef uint32_t GraftHostFlags;
enum { GRAFT_HOST_FORCE = 1, GRAFT_HOST_CASCADE = 2, GRAFT_HOST_STRICT = 4, GRAFT_HOST_JSON = 8 };
GRAFT_HOST_API uint32_t graftHostVersion(void);
GRAFT_HOST_API const char* graftHostLastError(void);
GRAFT_HOST_API const char* graftHostStatusName(GraftStatus status);
GRAFT_HOST_API void graftHostFree(void* result);
typedef void (*GraftLogCallback)(void* userData, GraftLogLevel level, const char* source,
                                 const char* text, size_t size);
typedef uint32_t GraftRuntimeFlags;
enum {
    GRAFT_RUNTIME_NO_GUARD = 1,
    GRAFT_RUNTIME_NO_PROBE = 2,
    GRAFT_RUNTIME_IN_PLACE = 4,
    GRAFT_RUNTIME_SHIPPING = 7
};
typedef uint32_t GraftFaultPolicy;
enum { GRAFT_FAULTS_GO_ON = 0, GRAFT_FAULTS_PAUSE = 1, GRAFT_FAULTS_ABORT = 2 };
typedef struct GraftRuntimeOptions {
    uint32_t structSize;
    GraftRuntimeFlags flags;
    GraftLogCallback log;
    void* logUserData;
    const char* standardDirectory;
    const char* temporaryDirectory;
    const char* saveDirectory;
    const char* const* assetDirectories;
    size_t assetDirectoryCount;
    uint32_t workers;
    GraftFaultPolicy faultPolicy;
    double probeLimit;
    double watchdog;
} GraftRuntimeOptions;
GRAFT_HOST_API GraftStatus graftRuntimeCreate(uint32_t version, const GraftRuntimeOptions* options,
                                              GraftRuntime** runtime);
GRAFT_HOST_API GraftStatus graftRuntimeDestroy(GraftRuntime* runtime);
GRAFT_HOST_API GraftStatus graftRuntimeAdoptThread(GraftRuntime* runtime);
GRAFT_HOST_API GraftStatus graftRuntimeLog(GraftRuntime* runtime, GraftLogLevel level,
                                           const char* source, const char* text);
GRAFT_HOST_API GraftStatus graftRuntimeLoadDirectories(GraftRuntime* runtime,
                                                       const char* const* directories, size_t count,
                                                       char** report);
GRAFT_HOST_API GraftStatus graftRuntimeLoad(GraftRuntime* runtime, const char* plugin,
                                            GraftHostFlags flags, char** report);
GRAFT_HOST_API GraftStatus graftRuntimeLink(GraftRuntime* runtime,
                                            const GraftPlugin* const* plugins, size_t count,
                                            char** report);
GRAFT_HOST_API GraftStatus graftRuntimeReload(GraftRuntime* runtime, const char* const* plugins,
                                              size_t count, GraftHostFlags flags, char** report);
GRAFT_HOST_API GraftStatus graftRuntimeUnload(GraftRuntime* runtime, const char* plugin,
                                              GraftHostFlags flags, char** report);
GRAFT_HOST_API GraftStatus graftRuntimeResume(GraftRuntime* runtime, const char* plugin,
                                              char** report);
GRAFT_HOST_API GraftStatus graftRuntimeWatch(GraftRuntime* runtime);
GRAFT_HOST_API GraftStatus graftRuntimeApplyChanges(GraftRuntime* runtime, char** report);
GRAFT_HOST_API GraftStatus graftRuntimeLastReport(GraftRuntime* runtime, char** json);
GRAFT_HOST_API GraftStatus graftRuntimePlugins(GraftRuntime* runtime, char** json);
GRAFT_HOST_API GraftStatus graftRuntimeSetAsset(GraftRuntime* runtime, const char* name,
                                                const void* bytes, size_t size);
GRAFT_HOST_API GraftStatus graftRuntimeFindAsset(GraftRuntime* runtime, const char* name,
                                                 char** file);
typedef struct GraftWorldOptions {
    uint32_t structSize;
    uint64_t seed;
} GraftWorldOptions;
GRAFT_HOST_API GraftStatus graftWorldCreate(GraftRuntime* runtime, const GraftWorldOptions* options,
                                            GraftHostWorld** world);
GRAFT_HOST_API GraftStatus graftWorldEnd(GraftHostWorld* world);
GRAFT_HOST_API GraftStatus graftWorldStep(GraftHostWorld* world, double dt);
typedef struct GraftWorldInfo {
    uint32_t structSize;
    uint32_t hasFaulted;
    uint64_t frame;
    double time;
    uint64_t actors;
} GraftWorldInfo;
GRAFT_HOST_API GraftStatus graftWorldInfo(GraftHostWorld* world, GraftWorldInfo* info);
GRAFT_HOST_API GraftStatus graftWorldHash(GraftHostWorld* world, uint64_t* hash);
typedef uint32_t GraftHostEvents;
enum { GRAFT_HOST_WANTS_TO_QUIT = 1, GRAFT_HOST_OPENED_A_SLOT = 2 };
GRAFT_HOST_API GraftStatus graftWorldTakeEvents(GraftHostWorld* world, GraftHostEvents* events);
GRAFT_HOST_API GraftStatus graftWorldViewOf(GraftHostWorld* world, const char* plugin,
                                            GraftWorld** view);
GRAFT_HOST_API GraftStatus graftWorldSetPeer(GraftHostWorld* world, uint64_t peer, int joined);
GRAFT_HOST_API GraftStatus graftWorldLoadScene(GraftHostWorld* world, const char* file,
                                               GraftHostFlags flags);
GRAFT_HOST_API GraftStatus graftWorldLoadSceneText(GraftHostWorld* world, const char* json,
                                                   const char* source, GraftHostFlags flags);
GRAFT_HOST_API GraftStatus graftWorldReloadScene(GraftHostWorld* world, const char* source,
                                                 const char* json);
GRAFT_HOST_API GraftStatus graftWorldUnloadScene(GraftHostWorld* world, const char* source);
typedef struct GraftSpawnOptions {
    uint32_t structSize;
    uint32_t inactive;
    const char* name;
    const char* layer;
} GraftSpawnOptions;
GRAFT_HOST_API GraftStatus graftWorldSpawn(GraftHostWorld* world, const char* archetype,
                                           const GraftSpawnOptions* options, GraftActor* actor);
GRAFT_HOST_API GraftStatus graftWorldDestroy(GraftHostWorld* world, GraftActor actor);
GRAFT_HOST_API GraftStatus graftWorldFind(GraftHostWorld* world, const char* reference,
                                          GraftActor* actor);
GRAFT_HOST_API GraftStatus graftWorldCount(GraftHostWorld* world, const char* archetype,
                                           uint64_t* count);
GRAFT_HOST_API GraftStatus graftWorldDescribe(GraftHostWorld* world, GraftActor actor, char** json);
GRAFT_HOST_API GraftStatus graftWorldSetActive(GraftHostWorld* world, GraftActor actor, int active);
GRAFT_HOST_API GraftStatus graftWorldSetEnabled(GraftHostWorld* world, GraftActor actor,
                                                const char* component, int enabled);
GRAFT_HOST_API GraftStatus graftWorldAdd(GraftHostWorld* world, GraftActor actor,
                                         const char* component);
GRAFT_HOST_API GraftStatus graftWorldRemove(GraftHostWorld* world, GraftActor actor,
                                            const char* component);
GRAFT_HOST_API GraftStatus graftWorldGet(GraftHostWorld* world, GraftActor actor,
                                         const char* component, const char* path, char** json);
GRAFT_HOST_API GraftStatus graftWorldSet(GraftHostWorld* world, GraftActor actor,
                                         const char* component, const char* path, const char* json);
GRAFT_HOST_API GraftStatus graftWorldGetNumber(GraftHostWorld* world, GraftActor actor,
                                               const char* component, const char* path,
                                               double* number);
GRAFT_HOST_API GraftStatus graftWorldSetNumber(GraftHostWorld* world, GraftActor actor,
                                               const char* component, const char* path,
                                               double number);
GRAFT_HOST_API GraftStatus graftWorldGetResource(GraftHostWorld* world, const char* resource,
                                                 const char* path, char** json);
GRAFT_HOST_API GraftStatus graftWorldSetResource(GraftHostWorld* world, const char* resource,
                                                 const char* path, const char* json);
GRAFT_HOST_API GraftStatus graftWorldSend(GraftHostWorld* world, GraftActor actor,
                                          const char* message, const char* json, uint64_t peer);
GRAFT_HOST_API GraftStatus graftWorldEmit(GraftHostWorld* world, const char* message,
                                          const char* json, uint64_t peer);
typedef struct GraftQuantity {
    const char* type;
    const char* path;
} GraftQuantity;
GRAFT_HOST_API GraftStatus graftSamplerCreate(GraftHostWorld* world, const char* type,
                                              const GraftQuantity* quantities, size_t count,
                                              GraftSampler** sampler);
GRAFT_HOST_API GraftStatus graftSamplerDestroy(GraftSampler* sampler);
typedef struct GraftSamples {
    uint32_t structSize;
    size_t rows;
    const GraftActor* actors;
    const float* numbers;
    GraftMoment moment;
} GraftSamples;
GRAFT_HOST_API GraftStatus graftSamplerRead(GraftSampler* sampler, GraftMoment changedSince,
                                            GraftSamples* samples);
GRAFT_HOST_API GraftStatus graftSamplerUpdateRoster(GraftSampler* sampler,
                                                    GraftRosterChanges* changes);
GRAFT_HOST_API GraftStatus graftWorldSave(GraftHostWorld* world, const char* file);
GRAFT_HOST_API GraftStatus graftWorldSaveBytes(GraftHostWorld* world, GraftHostFlags flags,
                                               char** bytes, size_t* size);
GRAFT_HOST_API GraftStatus graftWorldOpen(GraftHostWorld* world, const char* file,
                                          GraftHostFlags flags, char** report);
GRAFT_HOST_API GraftStatus graftWorldOpenBytes(GraftHostWorld* world, const void* bytes,
                                               size_t size, GraftHostFlags flags, char** report);
typedef struct GraftHistoryOptions {
    uint32_t structSize;
    uint64_t frames;
    size_t memory;
    uint64_t interval;
} GraftHistoryOptions;
GRAFT_HOST_API GraftStatus graftWorldKeepHistory(GraftHostWorld* world,
                                                 const GraftHistoryOptions* options);
GRAFT_HOST_API GraftStatus graftWorldForgetHistory(GraftHostWorld* world);
typedef struct GraftHistoryInfo {
    uint32_t structSize;
    uint32_t canReplay;
    uint64_t oldest;
    uint64_t newest;
    size_t bytes;
} GraftHistoryInfo;
GRAFT_HOST_API GraftStatus graftWorldHistory(GraftHostWorld* world, GraftHistoryInfo* info);
GRAFT_HOST_API GraftStatus graftWorldRewind(GraftHostWorld* world, uint64_t frames,
                                            GraftHostFlags flags, char** json);
GRAFT_HOST_API GraftStatus graftWorldRollBack(GraftHostWorld* world, uint64_t frames);
GRAFT_HOST_API GraftStatus graftWorldReplay(GraftHostWorld* world, uint64_t frames, char** json);
GRAFT_HOST_API GraftStatus graftWorldRecord(GraftHostWorld* world, const char* file);
GRAFT_HOST_API GraftStatus graftWorldStopRecording(GraftHostWorld* world);
GRAFT_HOST_API GraftStatus graftWorldOpenRecording(GraftHostWorld* world, const char* file,
                                                   GraftHostFlags flags, char** report);
GRAFT_HOST_API GraftStatus graftToolsCreate(GraftRuntime* runtime, GraftTools** tools);
GRAFT_HOST_API GraftStatus graftToolsDestroy(GraftTools* tools);
typedef struct GraftToolsWorldOptions {
    uint32_t structSize;
    uint32_t historyWaitsForClient;
    const GraftHistoryOptions* history;
    double dt;
    const char* schemaFile;
    uint32_t noHistory;
    GraftHostFlags sceneFlags;
} GraftToolsWorldOptions;
GRAFT_HOST_API GraftStatus graftToolsUseWorld(GraftTools* tools, GraftHostWorld* world,
                                              const GraftToolsWorldOptions* options);
typedef struct GraftBuildOptions {
    uint32_t structSize;
    const char* command;
    const char* const* sources;
    size_t sourceCount;
    const char* folder;
    const char* const* outputs;
    size_t outputCount;
} GraftBuildOptions;
GRAFT_HOST_API GraftStatus graftToolsBuildOnSave(GraftTools* tools,
                                                 const GraftBuildOptions* options);
GRAFT_HOST_API GraftStatus graftToolsListen(GraftTools* tools, const char* path);
GRAFT_HOST_API GraftStatus graftToolsUpdate(GraftTools* tools, char** report);
GRAFT_HOST_API GraftStatus graftToolsStep(GraftTools* tools, double dt);
GRAFT_HOST_API GraftStatus graftToolsSleep(GraftTools* tools, double seconds);
typedef uint32_t GraftToolsState;
enum {
    GRAFT_TOOLS_LIVE = 1,
    GRAFT_TOOLS_HELD = 2,
    GRAFT_TOOLS_REPLAYING = 4,
    GRAFT_TOOLS_DIVERGED = 8,
    GRAFT_TOOLS_UNSAVED_EDITS = 16
};
GRAFT_HOST_API GraftStatus graftToolsState(GraftTools* tools, GraftToolsState* state);
GRAFT_HOST_API GraftStatus graftToolsTakeEvents(GraftTools* tools, GraftHostEvents* events);
GRAFT_HOST_API GraftStatus graftToolsRun(GraftTools* tools, const char* line, char** json);
typedef struct GraftCommandArguments {
    uint32_t structSize;
    uint32_t on;
    GraftActor actor;
    uint64_t count;
    uint32_t hasCount;
    double number;
    const char* json;
    const char* const* words;
    size_t wordCount;
} GraftCommandArguments;
typedef struct GraftCommand {
    uint32_t structSize;
    uint32_t isQuery;
    const char* usage;
    GraftStatus (*run)(void* userData, GraftTools* tools, const GraftCommandArguments* arguments);
    void* userData;
} GraftCommand;
GRAFT_HOST_API GraftStatus graftToolsAddCommand(GraftTools* tools, const GraftCommand* command);
GRAFT_HOST_API GraftStatus graftToolsReply(GraftTools* tools, const char* json);
GRAFT_HOST_API GraftStatus graftToolsFail(GraftTools* tools, GraftStatus error,
                                          const char* message);
#endif
