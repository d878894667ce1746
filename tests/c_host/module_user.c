/* A program in C that opens and closes a library with the host in it: libgraft_host, or the
 * extension of closable.cpp. Its arguments are that library, and then the steps to take. Its input
 * is a directory of plugins, in UTF-8. */
#ifndef _WIN32
#define _GNU_SOURCE /* NOLINT */
#endif

#include <graft/host.h>

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef _WIN32
#include <windows.h>
#else
#include <dirent.h>
#include <dlfcn.h>
#include <malloc.h>
#endif

typedef void (*Function)(void);

static const char* file;
static const char* directory;
static void* module;
static GraftRuntime* runtime;
static GraftHostWorld* world;

static void say(const char* line) {
    (void)!write(1, line, (unsigned)strlen(line));
}

#ifdef _WIN32
static void openModule(void) {
    module = LoadLibraryA(file);
}

static void closeModule(void) {
    FreeLibrary(module);
    say(GetModuleHandleA(file) != NULL ? "mapped;" : "unmapped;");
}

static Function find(const char* name) {
    return (Function)GetProcAddress(module, name);
}
#else
static void openModule(void) {
    module = dlopen(file, RTLD_NOW | RTLD_LOCAL);
}

static void closeModule(void) {
    dlclose(module);
    void* const left = dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    say(left != NULL ? "mapped;" : "unmapped;");
    if (left != NULL) {
        dlclose(left);
    }
}

static Function find(const char* name) {
    const union {
        void* address;
        Function function;
    } symbol = {dlsym(module, name)};
    return symbol.function;
}
#endif

bool closableBegin(const char* plugins, bool inPlace);
bool closableReload(void);
bool closablePlay(const char* scene);
void closableEnd(void);

#define CALL(name) ((__typeof__(&name))find(#name))

static bool isExtension(void) {
    return find("closableEnd") != NULL;
}

static void beginWith(bool inPlace) {
    const GraftRuntimeOptions options = {.structSize = sizeof(options),
                                         .flags = inPlace ? GRAFT_RUNTIME_IN_PLACE : 0,
                                         .workers = 2,
                                         .probeLimit = 60,
                                         .watchdog = 600};
    const bool hasBegun =
        isExtension() ? CALL(closableBegin)(directory, inPlace)
                      : CALL(graftRuntimeCreate)(GRAFT_HOST_API_VERSION, &options, &runtime) == 0 &&
                            CALL(graftWorldCreate)(runtime, NULL, &world) == 0 &&
                            CALL(graftRuntimeWatch)(runtime) == 0 &&
                            CALL(graftRuntimeLoadDirectories)(runtime, &directory, 1, NULL) == 0;
    say(hasBegun ? "" : "not begun;");
}

static void begin(void) {
    beginWith(false);
}

static void beginInPlace(void) {
    beginWith(true);
}

static void useTools(void) {
    if (isExtension()) {
        return;
    }
    char link[4200] = "";
    /* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.*): most C libraries lack snprintf_s */
    (void)snprintf(link, sizeof(link), "%s.link", directory);
    const GraftBuildOptions build = {
        .structSize = sizeof(build), .command = "exit 0", .sources = &directory, .sourceCount = 1};
    GraftTools* tools = NULL;
    const bool hasUsed = CALL(graftToolsCreate)(runtime, &tools) == 0 &&
                         CALL(graftToolsUseWorld)(tools, world, NULL) == 0 &&
                         CALL(graftToolsListen)(tools, link) == 0 &&
                         CALL(graftToolsBuildOnSave)(tools, &build) == 0 &&
                         CALL(graftToolsUpdate)(tools, NULL) == 0 &&
                         CALL(graftToolsRun)(tools, "step 3", NULL) == 0 &&
                         CALL(graftToolsRun)(tools, "rewind 2", NULL) == 0;
    say(hasUsed ? "" : CALL(graftHostLastError)());
}

static void reload(void) {
    const char* const name = "runner";
    const bool hasReloaded = isExtension()
                                 ? CALL(closableReload)()
                                 : CALL(graftRuntimeReload)(runtime, &name, 1, 0, NULL) == 0;
    say(hasReloaded ? "" : "not reloaded;");
}

static void playScene(const char* scene) {
    const bool hasPlayed = isExtension()
                               ? CALL(closablePlay)(scene)
                               : CALL(graftRuntimeAdoptThread)(runtime) == 0 &&
                                     CALL(graftWorldLoadSceneText)(world, scene, "scene", 0) == 0 &&
                                     CALL(graftWorldStep)(world, 1) == 0;
    say(hasPlayed ? "" : "faulted;");
}

/* With enough spectators for a worker to be started. */
static void play(void) {
#define TEN(text) text text text text text text text text text text
    playScene("{\"actors\": [" TEN(
        TEN("{\"archetype\": \"runner.Spectator\"},")) "{\"archetype\": \"runner.Runner\"}]}");
}

static void playACrash(void) {
    playScene(
        "{\"actors\": [{\"archetype\": \"runner.Runner\","
        " \"components\": {\"runner.Legs\": {\"plan\": \"crash\"}}}]}");
}

static void end(void) {
    isExtension() ? CALL(closableEnd)() : (void)CALL(graftRuntimeDestroy)(runtime);
}

/* A thread that plays, and then waits until it is joined. */

static pthread_t guest;
static sem_t hasPlayed;
static sem_t mayLeave;
static void (*guestsLastAct)(void);

static void* beGuest(void* nothing) {
    play();
    sem_post(&hasPlayed);
    while (sem_wait(&mayLeave) != 0) {
    }
    if (guestsLastAct != NULL) {
        guestsLastAct();
    }
    return nothing;
}

static void startGuest(void) {
    sem_init(&hasPlayed, 0, 0);
    sem_init(&mayLeave, 0, 0);
    pthread_create(&guest, NULL, beGuest, NULL);
    while (sem_wait(&hasPlayed) != 0) {
    }
}

static void joinGuest(void) {
    sem_post(&mayLeave);
    pthread_join(guest, NULL);
    say("joined;");
}

/* Crash reporters. The later one passes the signal on, as most do. */

#ifdef _WIN32
static void (*beforeLater)(int);

static void onEarlier(int number) {
    (void)number;
    say("earlier handler;");
    _exit(42);
}

static void onLater(int number) {
    say("later handler;");
    if (beforeLater != SIG_DFL) {
        beforeLater(number);
    }
}

static LONG WINAPI onUnhandled(EXCEPTION_POINTERS* exception) {
    (void)exception;
    onEarlier(0);
    return EXCEPTION_CONTINUE_SEARCH;
}

static void installEarlier(void) {
    (void)signal(SIGABRT, onEarlier);
    SetUnhandledExceptionFilter(onUnhandled);
}

static void installLater(void) {
    beforeLater = signal(SIGABRT, onLater);
}

static void removeLater(void) {
    (void)signal(SIGABRT, beforeLater);
}
#else
static struct sigaction beforeLater[NSIG];

static void onEarlier(int number, siginfo_t* info, void* context) {
    say(number == info->si_signo && context != NULL ? "earlier handler;" : "wrong arguments;");
    _exit(42);
}

/* It leaves the end of the process to the default action. */
static void onEarlierOnce(int number, siginfo_t* info, void* context) {
    say(number == info->si_signo && context != NULL ? "earlier handler;" : "wrong arguments;");
}

static void onLater(int number, siginfo_t* info, void* context) {
    say("later handler;");
    beforeLater[number].sa_sigaction(number, info, context);
}

static void install(void (*handler)(int, siginfo_t*, void*), unsigned flags) {
    const struct sigaction action = {.sa_sigaction = handler,
                                     .sa_flags = (int)(SA_SIGINFO | SA_ONSTACK | flags)};
    sigaction(SIGSEGV, &action, &beforeLater[SIGSEGV]);
    sigaction(SIGABRT, &action, &beforeLater[SIGABRT]);
}

static void installEarlier(void) {
    install(onEarlier, 0);
}

static void installEarlierOnce(void) {
    install(onEarlierOnce, SA_RESETHAND);
}

static void installLater(void) {
    install(onLater, 0);
}

static void removeLater(void) {
    sigaction(SIGSEGV, &beforeLater[SIGSEGV], NULL);
    sigaction(SIGABRT, &beforeLater[SIGABRT], NULL);
}

static void installNone(void) {
    (void)signal(SIGSEGV, SIG_DFL);
    (void)signal(SIGABRT, SIG_DFL);
}

static int entriesOf(const char* folder) {
    int count = 0;
    DIR* const listing = opendir(folder);
    while (readdir(listing) != NULL) {
        ++count;
    }
    closedir(listing);
    return count;
}

/* Prints a line of what the host might leave behind. */
static void measure(void) {
    uintptr_t handlers = 0;
    for (int number = 1; number < NSIG; ++number) {
        struct sigaction action = {0};
        sigaction(number, NULL, &action);
        handlers += (uintptr_t)action.sa_handler;
    }
    stack_t stack;
    sigaltstack(NULL, &stack);
    /* The lowest that is free. */
    pthread_key_t key = 0;
    pthread_key_create(&key, NULL);
    pthread_key_delete(key);
    printf("\nhandlers %zx, signal stack %zu, key %u, threads %d, descriptors %d", handlers,
           stack.ss_size, key, entriesOf("/proc/self/task"), entriesOf("/proc/self/fd"));

    FILE* const maps = fopen("/proc/self/maps", "r");
    size_t mapped = 0;
    for (char line[1024]; fgets(line, sizeof(line), maps) != NULL;) {
        char* dash = NULL;
        const size_t first = strtoul(line, &dash, 16);
        const size_t end = strtoul(dash + 1, NULL, 16);
        /* qemu does not name the heap. */
        const bool isHeap =
            strstr(line, "[heap]") != NULL || (size_t)sbrk(0) - 1 - first < end - first;
        mapped += isHeap || strstr(line, "[stack]") != NULL ? 0 : end - first;
    }
    (void)fclose(maps);
    printf(" | mapped %zu | heap %zu\n", mapped, mallinfo2().uordblks);
    (void)fflush(stdout);
}
#endif

__attribute__((no_sanitize("address", "undefined"))) static void crash(void) {
    static volatile int* volatile nowhere;
    nowhere[4] = 1; /* NOLINT: on purpose */
}

static void crashGuest(void) {
    guestsLastAct = crash;
    joinGuest();
}

static const struct {
    const char* name;
    Function take;
} steps[] = {{"open", openModule},
             {"close", closeModule},
             {"begin", begin},
             {"begin-in-place", beginInPlace},
             {"use-tools", useTools},
             {"reload", reload},
             {"play", play},
             {"play-a-crash", playACrash},
             {"end", end},
             {"start-guest", startGuest},
             {"join-guest", joinGuest},
             {"crash-guest", crashGuest},
             {"install-earlier", installEarlier},
             {"install-later", installLater},
             {"remove-later", removeLater},
#ifndef _WIN32
             {"install-earlier-once", installEarlierOnce},
             {"install-none", installNone},
             {"measure", measure},
#endif
             {"crash", crash},
             {"abort", abort}};

int main(int argc, char** argv) {
    file = argv[1];
    static char input[4096];
    directory = fgets(input, sizeof(input), stdin);
    for (int word = 2; word < argc; ++word) {
        size_t step = 0;
        while (strcmp(steps[step].name, argv[word]) != 0) {
            if (++step == sizeof(steps) / sizeof(steps[0])) {
                return 2;
            }
        }
        steps[step].take();
    }
    return 0;
}
