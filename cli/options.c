#include "cli/options.h"

const cli_option cli_options[OPT_COUNT] = {
    [OPT_CSV] = {"csv", NULL, "print CSV"},
    [OPT_DB] =
        {"db", "URL",
         "a PostgreSQL URL, or 'private'; by default $TTNN_OPS_DATABASE_URL, else $NEON_CONNECTION_STRING, else private"},
    [OPT_DRY_RUN] = {"dry-run", NULL, "do all the work and print the summary, but store nothing"},
    [OPT_HARDWARE] = {"hardware", "NAMES", "only this hardware, such as wormhole, n300 or n300x4", .is_list = true},
    [OPT_HASH] = {"hash", "HASHES", "only these configurations, by current or previous hash or a prefix",
                  .is_list = true},
    [OPT_HASH_RECIPE] = {"hash-recipe", "G1..G5", "write the hashes that an older tracer would compute"},
    [OPT_HELP] = {"help", NULL, "print help", 'h'},
    [OPT_JSON] = {"json", NULL, "print JSON"},
    [OPT_MACHINE_INFO] = {"machine-info", "FILE", "a machine_info object for the executions that have none"},
    [OPT_MESH] = {"mesh", "SHAPE", "only this mesh, such as 2x4"},
    [OPT_MODEL] = {"model", "NAMES", "only these models: a name, or else part of a source file or Hugging Face id",
                   .is_list = true},
    [OPT_OP] = {"op", "NAMES", "only these operations; ttnn::add, ttnn.add and add are alike", .is_list = true},
    [OPT_SCHEMA] = {"schema", "NAME", "the schema to use, in place of ttnn_ops"},
    [OPT_SHA] = {"sha", "SHA", "the tt-metal commit, in place of what the files say"},
    [OPT_SUBSET] = {"subset", NULL, "let the second file hold more, and larger counts"},
    [OPT_VERSION] = {"version", NULL, "print the version"},
};
