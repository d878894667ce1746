/* An engine in C. For each line of input it takes any new build, and plays one second. */
#include <graft/host.h>

#include <stdio.h>
#include <stdlib.h>

static void check(GraftStatus status) {
    if (status < 0) {
        (void)fputs(graftHostLastError(), stderr);
        (void)fputs("\n", stderr);
        exit(1);
    }
}

int main(int argc, char** argv) {
    if (argc != 2) {
        (void)fputs("usage: engine PLUGIN_DIRECTORY\n", stderr);
        return 2;
    }
    const char* directory = argv[1];
    GraftRuntime* runtime = NULL;
    GraftHostWorld* world = NULL;
    GraftActor walker = 0;
    check(graftRuntimeCreate(GRAFT_HOST_API_VERSION, NULL, &runtime));
    check(graftRuntimeLoadDirectories(runtime, &directory, 1, NULL));
    check(graftWorldCreate(runtime, NULL, &world));
    check(graftWorldSpawn(world, "walker.Walker", NULL, &walker));

    char line[256];
    while (fgets(line, sizeof(line), stdin) != NULL) {
        /* Both log their failures. After a refusal the old build plays on, and after a crash the
         * plugin waits for its next build. */
        (void)graftRuntimeReload(runtime, NULL, 0, 0, NULL);
        for (int frame = 0; frame < 64; ++frame) {
            (void)graftWorldStep(world, 1.0 / 64);
        }
        double distance = 0;
        check(graftWorldGetNumber(world, walker, "walker.Legs", "distance", &distance));
        printf("the walker has come %g m\n", distance);
        (void)fflush(stdout);
    }
    check(graftRuntimeDestroy(runtime));
    return 0;
}
