/* Commands that people copy into a shell. */
#include "sweep/verdict/verdict.h"

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SWEEPS "python3 tests/sweep_framework/"
#define TRACE "vector.json"

void ttops_add_shell_option(ttops_buf *out, const char *name, const char *value)
{
    /* Python's argparse takes a word that begins with a dash for the next option. */
    ttops_buf_printf(out, " --%s%c", name, value[0] == '-' ? '=' : ' ');
    if (ttops_made_of(value, LETTERS TTOPS_DIGITS "_-./:,+@%")) {
        ttops_buf_add_text(out, value);
        return;
    }
    ttops_buf_add_char(out, '\'');
    for (; *value != '\0'; value++) {
        if (*value == '\'')
            ttops_buf_add_text(out, "'\\''");
        else
            ttops_buf_add_char(out, *value);
    }
    ttops_buf_add_char(out, '\'');
}

const char *ttops_bulletin_command(ttops_arena *arena, const ttops_bulletin *bulletin, const char *name,
                                   const ttops_finding *finding)
{
    return ttops_arena_printf(arena, "ttops %s %s%s", name, finding->id.text, bulletin->options);
}

/* Upstream's runner measures only what it is asked to. */
static const char *flags_to_measure(const char *metric)
{
    bool is_cached = strstr(metric, "_cached") != NULL;

    if (ttops_starts_with(metric, "device_"))
        return is_cached ? " --device-perf --perf-with-cache" : " --device-perf";
    if (ttops_starts_with(metric, "e2e_"))
        return is_cached ? " --perf-with-cache" : " --perf";
    return ttops_starts_with(metric, "peak_l1_") ? " --measure-memory" : "";
}

static bool is_rows_by_columns(const char *mesh)
{
    size_t rows = strspn(mesh, TTOPS_DIGITS);

    return rows > 0 && mesh[rows] == 'x' && ttops_made_of(mesh + rows + 1, TTOPS_DIGITS);
}

static void add_script(ttops_buf *line, const char *script, const ttops_vector *vector)
{
    ttops_buf_printf(line, SWEEPS "%s", script);
    ttops_add_shell_option(line, "module-name", vector->module);
    if (vector->suite)
        ttops_add_shell_option(line, "suite-name", vector->suite);
}

static void end_command(ttops_buf *line, ttops_arena *arena, ttops_names *commands)
{
    ttops_list_push(commands, ttops_arena_text(arena, ttops_buf_text(line)));
    ttops_buf_clear(line);
}

/* The generator takes a traced vector's id from the config_hash in the trace that it is given. The runner has no option
 * for a trace or a mesh: its modules open the mesh that the environment names, else they guess one from the master. */
void ttops_vector_commands(const ttops_vector *vector, ttops_arena *arena, ttops_names *commands)
{
    ttops_buf line = {0};

    if (vector->is_traced) {
        ttops_buf_add_text(&line, "ttops reconstruct " TRACE);
        ttops_add_shell_option(&line, "hash", vector->hash);
        end_command(&line, arena, commands);
    }
    add_script(&line, "sweeps_parameter_generator.py", vector);
    ttops_buf_add_text(&line, vector->is_traced ? " --master-trace " TRACE : "");
    end_command(&line, arena, commands);

    ttops_buf_add_text(&line, vector->is_traced ? "TTNN_MASTER_JSON_PATH=" TRACE " " : "");
    if (vector->mesh && is_rows_by_columns(vector->mesh))
        ttops_buf_printf(&line, "MESH_DEVICE_SHAPE=%s ", vector->mesh);
    add_script(&line, "sweeps_runner.py", vector);
    ttops_add_shell_option(&line, "vector-id", vector->hash);
    ttops_buf_printf(&line, " --vector-source vectors_export --result-dest results_export%s",
                     vector->metric ? flags_to_measure(vector->metric) : "");
    end_command(&line, arena, commands);
    ttops_buf_free(&line);
}
