/* What the commands that use the database have in common. */
#include "cli/database/database.h"
#include "base/json/json.h"
#include "cli/args/args.h"
#include "cli/output/output.h"

ttops_status cli_open_db(const cli_args *args, ttops_db **db, ttops_error *err)
{
    return ttops_db_open(&(ttops_db_options){args->values[OPT_DB], args->values[OPT_SCHEMA], &cli_notices}, db, err);
}

ttops_status cli_begin(const cli_args *args, ttops_db_access access, ttops_db **db, ttops_error *err)
{
    return cli_open_db(args, db, err) == TTOPS_OK ? ttops_db_begin(*db, access, err) : err->status;
}

void cli_print_database(const ttops_db *db)
{
    cli_field("database", "%s, schema %s", ttops_db_name(db), ttops_db_schema(db));
}

void cli_put_database(ttops_buf *json, const ttops_db *db)
{
    ttops_json_put_string(json, "database", ttops_db_name(db));
    ttops_json_put_string(json, "schema", ttops_db_schema(db));
}
