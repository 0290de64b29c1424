/* A profile for people. */
#ifndef TTOPS_CLI_ANSWERS_PROFILE_VIEW_H
#define TTOPS_CLI_ANSWERS_PROFILE_VIEW_H

#include "cli/output/output.h"
#include "sweep/profile/profile.h"

typedef struct {
    bool has_bars;
    bool details_all; /* and not just the models that take longest */
    size_t limit;     /* of each list */
} cli_profile_style;

/* Its lists of configurations begin with their config_hash, and have no signatures yet. */
void cli_compose_profile(const ttops_profile *profile, const cli_profile_style *style, cli_page *page);

#endif
