/* coral-give-up TEMPLATE [abruptly]: starts a Coral, and then runs out of memory, or else just exits. */
#include <stdio.h>
#include <unistd.h>

#include "hal/coral/coral.h"

static void leave(const char *reason)
{
    (void)fprintf(stderr, "%s\n", reason);
    _exit(TTOPS_IO);
}

int main(int argc, char **argv)
{
    const ttops_engine_type *type = ttops_backend_coral.engine;
    const char *description = NULL;
    void *engine = NULL;
    ttops_error err;

    if (argc < 2)
        leave("usage: coral-give-up TEMPLATE [abruptly]");
    if (type->open(&(ttops_engine_options){.template_path = argv[1]}, &engine, &err) != TTOPS_OK ||
        type->start(engine, &description, &err) != TTOPS_OK)
        leave(err.message);
    if (argc > 2)
        leave("left abruptly");
    ttops_set_give_up_handler(leave);
    ttops_out_of_memory();
}
