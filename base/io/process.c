#include "base/io/io.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/list.h"
#include "base/text.h"
#include "base/time.h"

enum { MOST_OUTPUT = 16 << 20, DYING_MS = 1000 };

typedef TTOPS_LIST(const char *) text_list;

typedef struct {
    const ttops_command *command;
    ttops_ending *ending;
    int child_output;
    pid_t pid;
    int signals; /* a signalfd */
    sigset_t earlier_mask;

    /* Only for a program that is asked. It has a process group of its own. */
    ttops_buf *answer;
    int pipe;
    ttops_deadline deadline;
    bool killed;
} child;

static bool is_replaced(const char *entry, const char *const *settings)
{
    for (; settings && *settings; settings++)
        if (strncmp(entry, *settings, strcspn(*settings, "=") + 1) == 0)
            return true;
    return false;
}

static text_list list_environment(const char *const *settings)
{
    text_list list = {0};

    for (char **entry = environ; *entry; entry++)
        if (!is_replaced(*entry, settings))
            ttops_list_push(&list, *entry);
    for (; settings && *settings; settings++)
        ttops_list_push(&list, *settings);
    ttops_list_push(&list, NULL);
    return list;
}

static bool plan_files(const child *self, posix_spawn_file_actions_t *files)
{
    const char *directory = self->command->directory;

    return posix_spawn_file_actions_adddup2(files, self->child_output, STDOUT_FILENO) == 0 &&
           (!directory || posix_spawn_file_actions_addchdir_np(files, directory) == 0) &&
           (!self->answer || (posix_spawn_file_actions_addopen(files, STDIN_FILENO, "/dev/null", O_RDONLY, 0) == 0 &&
                              posix_spawn_file_actions_addopen(files, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0));
}

static bool plan_signals(const child *self, posix_spawnattr_t *attributes)
{
    int flags = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | (self->answer ? POSIX_SPAWN_SETPGROUP : 0);
    sigset_t ignored_by_ttops;

    return sigemptyset(&ignored_by_ttops) == 0 && sigaddset(&ignored_by_ttops, SIGXFSZ) == 0 &&
           posix_spawnattr_setsigdefault(attributes, &ignored_by_ttops) == 0 &&
           posix_spawnattr_setsigmask(attributes, &self->earlier_mask) == 0 &&
           posix_spawnattr_setflags(attributes, (short)flags) == 0;
}

static ttops_status start(child *self, ttops_error *err)
{
    const char *const *argv = self->command->argv;
    text_list environment = list_environment(self->command->settings);
    posix_spawn_file_actions_t files;
    posix_spawnattr_t attributes;
    int cause = ENOMEM;

    (void)posix_spawn_file_actions_init(&files); /* neither allocates */
    (void)posix_spawnattr_init(&attributes);
    if (plan_files(self, &files) && plan_signals(self, &attributes))
        cause = posix_spawnp(&self->pid, argv[0], &files, &attributes, (char *const *)argv,
                             (char *const *)environment.items);
    (void)posix_spawnattr_destroy(&attributes);
    (void)posix_spawn_file_actions_destroy(&files);
    ttops_list_free(&environment);
    errno = cause;
    return cause == 0 ? TTOPS_OK : ttops_fail_errno(err, TTOPS_IO, "cannot run '%s'", argv[0]);
}

/* One that is ignored, as under nohup, stays so. */
static bool catch_signals(child *self)
{
    static const int passed_on[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
    sigset_t caught;

    (void)signal(SIGCHLD, SIG_DFL); /* if it is ignored, the child's status is lost */
    (void)sigemptyset(&caught);
    (void)sigaddset(&caught, SIGCHLD);
    for (size_t i = 0; i < TTOPS_COUNT(passed_on); i++) {
        struct sigaction action;
        if (sigaction(passed_on[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            (void)sigaddset(&caught, passed_on[i]);
    }
    (void)sigprocmask(SIG_BLOCK, &caught, &self->earlier_mask);
    self->signals = signalfd(-1, &caught, SFD_CLOEXEC | SFD_NONBLOCK);
    return self->signals >= 0;
}

static void pass_signals_on(child *self, bool is_running)
{
    struct signalfd_siginfo caught;

    while (read(self->signals, &caught, sizeof caught) == (ssize_t)sizeof caught) {
        int number = (int)caught.ssi_signo;
        /* The terminal has sent these to the child too, and a second Ctrl-C would cut its clean-up short. */
        bool from_keyboard = caught.ssi_code == SI_KERNEL && (number == SIGINT || number == SIGQUIT);

        if (number == SIGCHLD)
            continue;
        if (number != SIGUSR1 && number != SIGUSR2)
            self->ending->interruption = number;
        if (is_running && !self->answer && !from_keyboard)
            (void)kill(self->pid, number);
    }
}

/* Takes one piece, and says whether there was any. */
static bool take_output(child *self)
{
    char piece[64 * 1024];
    ssize_t size = self->answer ? read(self->pipe, piece, sizeof piece) : 0;

    if (size <= 0 || self->answer->size >= MOST_OUTPUT)
        return false;
    ttops_buf_add(self->answer, piece, (size_t)size);
    return true;
}

/* False when it is time to give up: a process that waits for a hung device may not even die. */
static bool enforce_limit(child *self)
{
    bool is_late = ttops_deadline_passed(self->deadline);

    if (self->killed)
        return !is_late;
    if (is_late || self->ending->interruption) {
        (void)kill(-self->pid, SIGKILL);
        self->killed = true;
        self->ending->timed_out = is_late;
        self->deadline = ttops_deadline_in(DYING_MS);
    }
    return true;
}

static ttops_status await(child *self, ttops_error *err)
{
    int outcome = W_EXITCODE(0, SIGKILL);
    pid_t ended = 0;

    while ((ended = waitpid(self->pid, &outcome, WNOHANG)) == 0 && (!self->answer || enforce_limit(self))) {
        struct pollfd events[] = {{self->signals, POLLIN}, {self->pipe, POLLIN}};

        (void)poll(events, TTOPS_COUNT(events), self->answer ? ttops_deadline_left_ms(self->deadline) : -1);
        pass_signals_on(self, true);
        (void)take_output(self);
    }
    if (ended < 0)
        return ttops_fail_errno(err, TTOPS_IO, "cannot wait for '%s'", self->command->argv[0]);
    while (take_output(self))
        continue;
    pass_signals_on(self, false);
    self->ending->signal = WIFSIGNALED(outcome) ? WTERMSIG(outcome) : 0;
    self->ending->status = WIFSIGNALED(outcome) ? TTOPS_SIGNAL_STATUS + WTERMSIG(outcome) : WEXITSTATUS(outcome);
    return TTOPS_OK;
}

static ttops_status supervise(child *self, ttops_error *err)
{
    ttops_status status =
        catch_signals(self) ? start(self, err) : ttops_fail_errno(err, TTOPS_IO, "cannot watch for signals");

    *self->ending = (ttops_ending){0};
    if (status == TTOPS_OK)
        status = await(self, err);
    if (self->signals >= 0)
        (void)close(self->signals);
    (void)sigprocmask(SIG_SETMASK, &self->earlier_mask, NULL);
    return status;
}

ttops_status ttops_process_run(const ttops_command *command, int output, ttops_ending *ending, ttops_error *err)
{
    return supervise(&(child){command, ending, output, .pipe = -1}, err);
}

ttops_status ttops_process_ask(const ttops_command *command, int limit_ms, ttops_buf *output, ttops_ending *ending,
                               ttops_error *err)
{
    int ends[2];

    if (pipe2(ends, O_CLOEXEC) != 0)
        return ttops_fail_errno(err, TTOPS_IO, "cannot run '%s'", command->argv[0]);
    (void)fcntl(ends[0], F_SETFL, O_NONBLOCK);

    /* The writing end stays open here too. It is the child's end that is awaited, and not the pipe's. */
    child self = {command, ending, ends[1], .answer = output, .pipe = ends[0], .deadline = ttops_deadline_in(limit_ms)};
    ttops_status status = supervise(&self, err);
    (void)close(ends[0]);
    (void)close(ends[1]);
    return status;
}

bool ttops_is_on_path(const char *program)
{
    const char *variable = getenv("PATH");
    ttops_span rest = ttops_span_of(variable ? variable : "/bin:/usr/bin");
    ttops_span folder;
    char path[PATH_MAX];

    while (ttops_span_split(&rest, ':', &folder)) {
        int size =
            snprintf(path, sizeof path, "%.*s%s%s", (int)folder.size, folder.data, folder.size ? "/" : "", program);
        if (size < PATH_MAX && access(path, X_OK) == 0 && !ttops_is_folder(path))
            return true;
    }
    return false;
}
