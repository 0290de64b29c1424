/* What the fake Coral cannot be made to do. libusb's bulk transfers are replaced here: writes are taken and noted, each
 * read of output gets the next of a list of sizes, and each event is a completion. */
#include "hal/coral/gemm.h"
#include "hal/coral/usb/usb.h"
#include "tests/support/unit.h"

static struct libusb_transfer *pending;
static int write_sizes[16], writes;
static const int *read_sizes;
static uint8_t next_output, output_step;

int libusb_submit_transfer(struct libusb_transfer *transfer)
{
    transfer->status = LIBUSB_TRANSFER_COMPLETED;
    transfer->actual_length = transfer->endpoint == 0x81 ? *read_sizes++ : transfer->length;
    if (transfer->endpoint == 0x01)
        write_sizes[writes++] = transfer->length;
    for (int i = 0; transfer->endpoint == 0x81 && i < transfer->actual_length; i++, next_output += output_step)
        transfer->buffer[i] = next_output;
    if (transfer->endpoint == 0x82)
        transfer->buffer[12] = TTOPS_CORAL_COMPLETION;
    pending = transfer;
    return LIBUSB_SUCCESS;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is libusb's */
int libusb_handle_events_completed(libusb_context *ctx, int *completed)
{
    pending->callback(pending);
    return LIBUSB_SUCCESS;
}

START_TEST(output_is_joined_across_reads_and_split_across_steps)
{
    ttops_coral_step steps[] = {
        {TTOPS_CORAL_OUTPUT, NULL, 0, 100}, {TTOPS_CORAL_OUTPUT, NULL, 100, 92}, {TTOPS_CORAL_COMPLETION}};
    const ttops_coral_program program = {{steps, TTOPS_COUNT(steps)}};
    ttops_coral_usb usb = {.limit_ms = 60000};
    uint8_t received[192];
    ttops_error err;

    read_sizes = (const int[]){30, 0, 120, 42};
    output_step = 1;
    assert_ok(ttops_coral_stream(&usb, &program, NULL, received, &err), &err);
    for (size_t i = 0; i < sizeof received; i++)
        ck_assert_uint_eq(received[i], i);
    ttops_coral_usb_close(&usb);
}
END_TEST

START_TEST(one_header_covers_pieces_of_a_mebibyte)
{
    static const uint8_t sent[(2 << 20) + 5];
    ttops_coral_step steps[] = {{TTOPS_CORAL_PARAMETERS, NULL, 0, sizeof sent}, {TTOPS_CORAL_COMPLETION}};
    const ttops_coral_program program = {{steps, TTOPS_COUNT(steps)}};
    const int expected[] = {8, 1 << 20, 1 << 20, 5, 0};
    ttops_coral_usb usb = {.limit_ms = 60000};
    ttops_error err;

    assert_ok(ttops_coral_stream(&usb, &program, sent, NULL, &err), &err);
    ck_assert_mem_eq(write_sizes, expected, sizeof expected);
    ck_assert_uint_eq(ttops_coral_stream_traffic(&program, true).transfers, (unsigned)writes + 1);
    ttops_coral_usb_close(&usb);
}
END_TEST

/* The device gives 255 for every row. That is right for the first, wrong for the second and backwards for the third. */
START_TEST(only_a_sum_that_is_out_of_range_counts_as_saturated)
{
    enum { SIZE = 64, ROWS = 3 };
    static const uint8_t parameters[SIZE * SIZE];
    double multipliers[SIZE];
    ttops_coral_step steps[] = {{TTOPS_CORAL_OUTPUT, NULL, 0, SIZE}, {TTOPS_CORAL_COMPLETION}};
    const ttops_coral_template template = {SIZE,
                                           SIZE,
                                           128,
                                           128,
                                           {parameters, sizeof parameters},
                                           .load = {{steps + 1, 1}, sizeof parameters},
                                           .run = {{steps, 2}, SIZE, SIZE},
                                           .multipliers = multipliers};
    ttops_coral_usb usb = {.limit_ms = 60000};
    int8_t x[SIZE];
    int8_t w[ROWS][SIZE];
    int32_t y[ROWS];
    uint8_t saturated[ROWS] = {0};
    ttops_error err;

    for (size_t i = 0; i < SIZE; i++) {
        multipliers[i] = 0.001;
        x[i] = w[0][i] = 90;
        w[1][i] = 1;
        w[2][i] = -90;
    }
    read_sizes = (const int[]){SIZE};
    next_output = 255;
    assert_ok(ttops_coral_multiply(&usb, &template, &(ttops_gemm){{1, SIZE, ROWS}, x, (int8_t *)w, y, saturated}, &err),
              &err);
    ck_assert_mem_eq(saturated, "\1\0\0", ROWS);
    ck_assert_int_eq(y[1], 127000);
    ttops_coral_usb_close(&usb);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, output_is_joined_across_reads_and_split_across_steps);
    tcase_add_test(tests, one_header_covers_pieces_of_a_mebibyte);
    tcase_add_test(tests, only_a_sum_that_is_out_of_range_counts_as_saturated);
}
