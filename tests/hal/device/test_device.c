#include "hal/device/device.h"

#include <math.h>

#include "tests/support/values.h"

static ttops_device device;

START_TEST(the_first_value_stays_and_fills_a_gap)
{
    ttops_device_set_source(&device, "best");
    ttops_device_unavailable(&device, "power", TTOPS_UNIT_WATTS, "one reason");
    ttops_device_unavailable(&device, "power", TTOPS_UNIT_WATTS, "another");
    ck_assert_ptr_null(ttops_device_find(&device, "power"));
    ck_assert_str_eq(device.readings[0].text, "another");

    ttops_device_set_source(&device, "worse");
    ttops_device_number(&device, "power", TTOPS_UNIT_WATTS, 17);
    ttops_device_set_source(&device, "worst");
    ttops_device_number(&device, "power", TTOPS_UNIT_WATTS, 18);
    ttops_device_unavailable(&device, "power", TTOPS_UNIT_WATTS, "too late");
    ck_assert_uint_eq(device.count, 1);
    ck_assert_double_eq(ttops_device_find(&device, "power")->number, 17);
    ck_assert_str_eq(ttops_device_find(&device, "power")->source, "worse");
}
END_TEST

START_TEST(a_number_that_json_cannot_hold_is_none)
{
    ttops_device_number(&device, "nan", TTOPS_UNIT_NONE, NAN);
    ttops_device_number(&device, "infinite", TTOPS_UNIT_NONE, -INFINITY);
    ck_assert_uint_eq(device.count, 2);
    ck_assert(!ttops_device_find(&device, "nan") && !ttops_device_find(&device, "infinite"));
}
END_TEST

START_TEST(the_first_trouble_stays)
{
    ttops_device_set_responding(&device);
    ck_assert(!ttops_device_is_troubled(&device));
    ttops_device_set_trouble(&device, TTOPS_STATE_HUNG, "first");
    ttops_device_set_trouble(&device, TTOPS_STATE_FAULTY, "second");
    ttops_device_set_responding(&device);
    ck_assert_str_eq(ttops_state_name(device.state), "hung");
    ck_assert_str_eq(device.problem, "first");
}
END_TEST

START_TEST(a_full_record_says_so)
{
    char name[16];

    for (int i = 0; i <= TTOPS_MAX_READINGS; i++) {
        ck_assert(!device.overflowed);
        TTOPS_FIT(name, "%d", i);
        ttops_device_flag(&device, name, true);
    }
    ck_assert(device.overflowed);
    ck_assert_uint_eq(device.count, TTOPS_MAX_READINGS);
}
END_TEST

static void assert_cut_before_or_after(const char *character)
{
    const int width = (int)strlen(character);

    for (int fits = 0; fits <= width; fits++) {
        int before = (int)sizeof device.model - 1 - fits;
        ttops_device_set_model(&device, "%*s%s and more", before, "", character);
        ck_assert_str_eq(device.model + before, fits == width ? character : "");
    }
}

START_TEST(a_text_is_cut_between_characters)
{
    assert_cut_before_or_after("a");
    assert_cut_before_or_after("\xc3\xa9");
    assert_cut_before_or_after("\xe2\x82\xac");
    assert_cut_before_or_after("\xf0\x9f\x98\x80");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_value_stays_and_fills_a_gap);
    tcase_add_test(tests, a_number_that_json_cannot_hold_is_none);
    tcase_add_test(tests, the_first_trouble_stays);
    tcase_add_test(tests, a_full_record_says_so);
    tcase_add_test(tests, a_text_is_cut_between_characters);
}
