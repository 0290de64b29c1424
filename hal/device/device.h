/* What is known of one device, whoever made it.
 *
 * The record holds no pointers, so that it can lie in memory that is shared with a child process (see
 * hal/device/isolate.h). Texts that do not fit are cut short. */
#ifndef TTOPS_HAL_DEVICE_DEVICE_H
#define TTOPS_HAL_DEVICE_DEVICE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

enum { TTOPS_MAX_READINGS = 1024 };

typedef enum {
    TTOPS_STATE_LISTED,     /* it is there; nothing shows that it works */
    TTOPS_STATE_RESPONDING, /* it answered */
    TTOPS_STATE_NO_DRIVER,
    TTOPS_STATE_FORBIDDEN,
    TTOPS_STATE_HUNG,
    TTOPS_STATE_VANISHED,
    TTOPS_STATE_FAULTY,
} ttops_device_state;

typedef enum {
    TTOPS_UNIT_NONE,
    TTOPS_UNIT_CELSIUS,
    TTOPS_UNIT_WATTS,
    TTOPS_UNIT_AMPERES,
    TTOPS_UNIT_VOLTS,
    TTOPS_UNIT_MHZ,
    TTOPS_UNIT_RPM,
    TTOPS_UNIT_PERCENT,
    TTOPS_UNIT_BYTES,
    TTOPS_UNIT_BYTES_PER_SECOND,
    TTOPS_UNIT_MEGATRANSFERS, /* a second */
    TTOPS_UNIT_MEGABITS,      /* a second */
} ttops_unit;

typedef enum {
    TTOPS_READING_UNAVAILABLE,
    TTOPS_READING_NUMBER,
    TTOPS_READING_FLAG,
    TTOPS_READING_TEXT
} ttops_reading_kind;

typedef struct {
    char name[64];
    char text[192]; /* the value, or the reason why there is none */
    char source[24];
    double number;
    ttops_reading_kind kind;
    ttops_unit unit;
    bool is_identity; /* says what the device is, not how it is doing */
} ttops_reading;

typedef struct {
    char backend[16];
    char id[48];    /* where it sits, such as its PCI address; unique within the backend */
    char model[96]; /* empty while unknown */
    ttops_device_state state;
    char problem[256]; /* explains the state; may be empty */
    char source[24];   /* where the readings that are added next come from */
    char doing[48];    /* a child process may note here what it is at, for ttops_isolated_blame() */
    size_t count;
    bool overflowed;
    ttops_reading readings[TTOPS_MAX_READINGS];
} ttops_device;

void ttops_device_set_model(ttops_device *device, const char *format, ...) TTOPS_PRINTF(2, 3);
void ttops_device_set_source(ttops_device *device, const char *source);
/* The first trouble stays, since later ones follow from it. */
void ttops_device_set_trouble(ttops_device *device, ttops_device_state state, const char *format, ...)
    TTOPS_PRINTF(3, 4);
/* Does nothing for a device in trouble. */
void ttops_device_set_responding(ttops_device *device);
bool ttops_device_is_troubled(const ttops_device *device);

/* A reading keeps its first value, so a backend goes from its best source to its worst and each fills the gaps.
 * Of the reasons for having none, the last stays. A number that is not finite counts as none. */
void ttops_device_identify(ttops_device *device, const char *name, const char *format, ...) TTOPS_PRINTF(3, 4);
void ttops_device_unidentified(ttops_device *device, const char *name, const char *reason, ...) TTOPS_PRINTF(3, 4);
void ttops_device_number(ttops_device *device, const char *name, ttops_unit unit, double number);
void ttops_device_flag(ttops_device *device, const char *name, bool flag);
void ttops_device_text(ttops_device *device, const char *name, const char *format, ...) TTOPS_PRINTF(3, 4);
void ttops_device_unavailable(ttops_device *device, const char *name, ttops_unit unit, const char *reason, ...)
    TTOPS_PRINTF(4, 5);

/* NULL unless it has a value. */
const ttops_reading *ttops_device_find(const ttops_device *device, const char *name);

const char *ttops_state_name(ttops_device_state state);
const char *ttops_unit_name(ttops_unit unit); /* NULL for none */

#endif
