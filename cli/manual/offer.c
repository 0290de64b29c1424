#include <stdio.h>

#include "base/text.h"
#include "cli/manual/manual.h"

static bool names_a_file(const char *word)
{
    static const char *const placeholders[] = {"A",      "CSV",      "EXPORT", "FILE", "MANIFEST",
                                               "MASTER", "ORIGINAL", "OUT",    "PATH", "TEST"};

    for (size_t i = 0; i < TTOPS_COUNT(placeholders); i++)
        if (strcmp(word, placeholders[i]) == 0)
            return true;
    return false;
}

cli_offer cli_offer_for(const char *syntax)
{
    cli_offer offer = {0};
    char copy[sizeof offer.words];
    char *rest = NULL;

    (void)snprintf(copy, sizeof copy, "%s", syntax);
    for (const char *word = strtok_r(copy, " |[].", &rest); word; word = strtok_r(NULL, " |[].", &rest)) {
        size_t size = strlen(offer.words);
        offer.files |= names_a_file(word);
        offer.directories |= strcmp(word, "DIR") == 0;
        if (strchr(syntax, '|') && word[0] >= 'a' && word[0] <= 'z')
            (void)snprintf(offer.words + size, sizeof offer.words - size, "%s%s", size > 0 ? " " : "", word);
    }
    return offer;
}

cli_offer cli_offer_for_operands(const cli_command *command, const char *queries)
{
    cli_offer offer = cli_offer_for(command->operands);

    if (strcmp(command->name, "query") == 0)
        (void)snprintf(offer.words, sizeof offer.words, "%s", queries);
    return offer;
}
