/* Has qemu run each ARM64 program that a process starts. It is preloaded into the ARM64 programs,
 * and into the native ones between them, such as `env` and the shell.
 *
 * The kernel's binfmt_misc would do the same. But before Linux 6.7 that is one setting for the
 * whole system, and most containers cannot reach it. Nothing here allocates, since a shell calls
 * it after `vfork`. */
#include <dlfcn.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { mostWords = 1024 };

typedef struct Command {
    const char* program;
    char* const* arguments;
    /* Room for what those two may point to. */
    char file[PATH_MAX];
    char* words[mostWords];
} Command;

static bool isArm64Program(const char* path) {
    Elf64_Ehdr header;
    const int file = access(path, X_OK) == 0 ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file < 0) {
        return false;
    }
    const bool isWhole = read(file, &header, sizeof(header)) == (ssize_t)sizeof(header);
    close(file);
    return isWhole && memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
           header.e_machine == EM_AARCH64;
}

/* Leaves any other command as it is. No ARM64 program is on the search path. */
static void route(Command* command, const char* program, char* const* arguments) {
    command->program = program;
    command->arguments = arguments;
    char* const qemu = getenv("GRAFT_QEMU");
    if (qemu == NULL || strchr(program, '/') == NULL || !isArm64Program(program)) {
        return;
    }
    /* In the new process that link would lead to qemu. */
    if (strcmp(program, "/proc/self/exe") == 0) {
        const ssize_t length = readlink(program, command->file, sizeof(command->file) - 1);
        command->file[length > 0 ? length : 0] = '\0';
        program = command->file;
    }
    size_t count = 0;
    command->words[count++] = qemu;
    command->words[count++] = "-0";
    command->words[count++] = *arguments++;
    command->words[count++] = (char*)program;
    while (count < mostWords) {
        if ((command->words[count++] = *arguments++) == NULL) {
            command->program = qemu;
            command->arguments = command->words;
            return;
        }
    }
}

static int spawnWith(const char* function, pid_t* child, const char* program,
                     const posix_spawn_file_actions_t* actions, const posix_spawnattr_t* attributes,
                     char* const* arguments, char* const* environment) {
    __typeof__(&posix_spawn) const original =
        __extension__(__typeof__(&posix_spawn)) dlsym(RTLD_NEXT, function);
    Command command;
    route(&command, program, arguments);
    /* The call has to last until the child has opened its files and begun its program. Under qemu
     * it does not. So this waits until the child closes a pipe, which no action knows of. */
    enum { farNumber = 512 };
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return errno;
    }
    const int writeEnd = fcntl(ends[1], F_DUPFD_CLOEXEC, farNumber);
    close(ends[1]);
    const int error =
        original(child, command.program, actions, attributes, command.arguments, environment);
    close(writeEnd);
    char nothing = 0;
    while (read(ends[0], &nothing, 1) < 0 && errno == EINTR) {
    }
    close(ends[0]);
    return error;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's names are reserved */
int execve(const char* program, char* const arguments[], char* const environment[]) {
    Command command;
    route(&command, program, arguments);
    return (int)syscall(SYS_execve, command.program, command.arguments, environment);
}

int execv(const char* program, char* const arguments[]) {
    return execve(program, arguments, environ);
}

int execvp(const char* program, char* const arguments[]) {
    Command command;
    route(&command, program, arguments);
    return execvpe(command.program, command.arguments, environ);
}

int posix_spawn(pid_t* child, const char* program, const posix_spawn_file_actions_t* actions,
                const posix_spawnattr_t* attributes, char* const arguments[],
                char* const environment[]) {
    return spawnWith("posix_spawn", child, program, actions, attributes, arguments, environment);
}

int posix_spawnp(pid_t* child, const char* program, const posix_spawn_file_actions_t* actions,
                 const posix_spawnattr_t* attributes, char* const arguments[],
                 char* const environment[]) {
    return spawnWith("posix_spawnp", child, program, actions, attributes, arguments, environment);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
