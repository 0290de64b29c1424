/* The arguments of a matmul or a linear: a problem is never empty, and its size fits. */
#include "base/json/json.h"
#include "replay/problem.h"
#include "tests/fuzz/fuzz.h"

static void check(const char *operation, const ttops_json *arguments)
{
    const char *not_modelled = NULL;
    ttops_problem problem;
    ttops_error err;

    if (!fuzz_accepted(ttops_problem_read(operation, arguments, fuzz_arena(), &problem, &not_modelled, &err), &err))
        return;
    require(problem.batch >= 1 && problem.m >= 1 && problem.k >= 1 && problem.n >= 1);
    require(problem.n <= INT64_MAX / problem.batch / problem.m / problem.k);
    require(!not_modelled || not_modelled[0] != '\0');
}

void fuzz(ttops_span input)
{
    ttops_json arguments;
    ttops_error err;

    if (fuzz_accepted(ttops_json_parse(fuzz_arena(), "input", input, &arguments, &err), &err)) {
        check("ttnn.matmul", &arguments);
        check("ttnn::linear", &arguments);
    }
}
