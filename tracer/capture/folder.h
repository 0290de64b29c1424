/* The folder of one run's raw files. They lie at its top, or else in a folder for each test, beside a _status.json.
 * Folders are streamed and never listed. */
#ifndef TTOPS_TRACER_CAPTURE_FOLDER_H
#define TTOPS_TRACER_CAPTURE_FOLDER_H

#include "tracer/capture/tally.h"

#define TTOPS_RAW_METADATA "_trace_metadata.json"

typedef enum { TTOPS_TEST_PASSED, TTOPS_TEST_FAILED, TTOPS_TEST_SKIPPED, TTOPS_TEST_STATUS_COUNT } ttops_test_status;

/* Set the first two members and tally.filter, and zero the rest. */
typedef struct {
    const char *path;
    bool include_failed;

    ttops_raw_tally tally;
    size_t files;                                         /* all raw files, read or not */
    size_t tests[TTOPS_TEST_STATUS_COUNT];                /* one that never finished has failed */
    size_t of_failed_tests, of_skipped_tests, of_no_test; /* files that were passed over for those reasons */
    size_t in_other_folders;                              /* those of no test; not among `files` */
} ttops_raw_folder;

/* Free the tally whatever the outcome. */
ttops_status ttops_raw_folder_read(ttops_raw_folder *folder, ttops_error *err);

/* Deletes a folder that has been read, with its raw files and the files that describe them. It deletes nothing if raw
 * files have come or gone since; and anything else in it stays, and the folder with it. Each of these is a failure. */
ttops_status ttops_raw_folder_delete(const ttops_raw_folder *folder, ttops_error *err);

#endif
