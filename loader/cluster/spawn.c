#include "loader/cluster/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child's descriptors after the standard three. The second carries errno back, and closes when exec succeeds. */
enum { HANDLE_FD = 3, REPORT_FD, FD_COUNT };

/* From here to become(), the code runs between fork and exec beside other threads: async-signal-safe calls only. */

static bool reset_signals(void)
{
    const struct sigaction standard = {.sa_handler = SIG_DFL};
    sigset_t none;

    for (int number = 1; number < NSIG; number++)
        sigaction(number, &standard, NULL); /* fails just for those that cannot be changed */
    return sigemptyset(&none) == 0 && sigprocmask(SIG_SETMASK, &none, NULL) == 0;
}

/* Makes fds[i] descriptor i, and closes all others. */
static bool arrange_descriptors(int fds[FD_COUNT])
{
    /* First out of the way, as one may sit where another is to go. */
    for (int i = 0; i < FD_COUNT; i++) {
        int source = fds[i] >= 0 ? fds[i] : open("/dev/null", O_RDWR);
        int moved = source >= 0 ? fcntl(source, F_DUPFD, FD_COUNT) : -1;

        if (moved < 0)
            return false;
        fds[i] = moved;
    }
    for (int i = 0; i < FD_COUNT; i++) {
        if (dup2(fds[i], i) < 0)
            return false;
        fds[i] = i;
    }
    closefrom(FD_COUNT);
    return fcntl(REPORT_FD, F_SETFD, FD_CLOEXEC) == 0;
}

static bool drop_privileges(const ttops_cluster_dir *dir)
{
    return geteuid() != 0 || (setgroups(0, NULL) == 0 && setgid(dir->group) == 0 && setuid(dir->owner) == 0);
}

static _Noreturn void become(const ttops_cluster_dir *dir, const ttops_cluster_command *command,
                             const char *const *argv, const char *const *environment, int report)
{
    int fds[FD_COUNT] = {-1, command->output, command->errors, [HANDLE_FD] = dir->fd, [REPORT_FD] = report};

    umask(S_IRWXG | S_IRWXO);
    if (setsid() >= 0 && reset_signals() && arrange_descriptors(fds) && chdir("/") == 0 && drop_privileges(dir))
        execve(argv[0], (char *const *)argv, (char *const *)environment);

    int cause = errno;
    _exit(write(fds[REPORT_FD], &cause, sizeof cause) < 0 ? 126 : 127);
}

/* A PostgreSQL built from source may need it to find its own libraries. */
static const char *library_path_entry(void)
{
    static const char prefix[] = "LD_LIBRARY_PATH=";

    for (char **entry = environ; *entry; entry++)
        if (strncmp(*entry, prefix, sizeof prefix - 1) == 0)
            return *entry;
    return NULL;
}

/* Returns 0, or the errno with which the program failed to begin. */
static int fork_and_exec(const ttops_cluster_dir *dir, const char *path, const ttops_cluster_command *command,
                         pid_t *pid)
{
    const char *const environment[] = {"LC_ALL=C", "PATH=/usr/bin:/bin", library_path_entry(), NULL};
    const char *argv[TTOPS_COUNT(command->arguments) + 2] = {path};
    int report[2];

    memcpy(argv + 1, command->arguments, sizeof command->arguments);
    if (pipe2(report, O_CLOEXEC) != 0)
        return errno;
    *pid = fork();
    if (*pid == 0)
        become(dir, command, argv, environment, report[1]);

    int cause = *pid < 0 ? errno : 0;
    close(report[1]);
    if (*pid > 0 && TEMP_FAILURE_RETRY(read(report[0], &cause, sizeof cause)) > 0)
        TEMP_FAILURE_RETRY(waitpid(*pid, NULL, 0));
    close(report[0]);
    return cause;
}

ttops_status ttops_cluster_spawn(const ttops_cluster_dir *dir, const ttops_cluster_command *command, pid_t *pid,
                                 ttops_error *err)
{
    char path[PATH_MAX];

    errno = ENAMETOOLONG;
    if (snprintf(path, sizeof path, "%s/%s", command->directory, command->program) < PATH_MAX)
        errno = fork_and_exec(dir, path, command, pid);
    if (errno != 0)
        return ttops_fail_errno(err, TTOPS_DATABASE, "cannot run '%s' as user %u", path, dir->owner);
    return TTOPS_OK;
}

ttops_status ttops_cluster_run(const ttops_cluster_dir *dir, const ttops_cluster_command *command, ttops_error *err)
{
    pid_t pid = -1;
    int outcome = 0;

    if (ttops_cluster_spawn(dir, command, &pid, err) != TTOPS_OK)
        return err->status;
    if (TEMP_FAILURE_RETRY(waitpid(pid, &outcome, 0)) < 0)
        return ttops_fail_errno(err, TTOPS_DATABASE, "cannot wait for %s", command->program);
    if (WIFSIGNALED(outcome))
        return ttops_fail(err, TTOPS_DATABASE, "%s was ended by signal %d", command->program, WTERMSIG(outcome));
    if (WEXITSTATUS(outcome) != 0)
        return ttops_fail(err, TTOPS_DATABASE, "%s failed", command->program);
    return TTOPS_OK;
}
