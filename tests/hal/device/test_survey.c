#include "hal/device/device.h"

#include "tests/support/values.h"

static ttops_survey *survey;

static void set_up(void)
{
    survey = ttops_survey_new();
}

static void tear_down(void)
{
    ttops_survey_free(survey);
}

START_TEST(an_id_is_unique_only_within_a_backend)
{
    const ttops_device *first = ttops_survey_add(survey, "one", "0");
    const ttops_device *second = ttops_survey_add(survey, "other", "0");

    ck_assert_int_eq(first->state, TTOPS_STATE_LISTED);
    ck_assert_ptr_eq(ttops_survey_find(survey, "one", "0"), first);
    ck_assert_ptr_eq(ttops_survey_find(survey, "other", "0"), second);
    ck_assert_ptr_null(ttops_survey_find(survey, "one", "1"));
}
END_TEST

START_TEST(a_full_survey_says_so_once)
{
    for (int i = 0; i < TTOPS_MAX_DEVICES + 2; i++)
        ck_assert_int_eq(ttops_survey_add(survey, "one", "0") != NULL, i < TTOPS_MAX_DEVICES);
    ck_assert_uint_eq(survey->remark_count, 1);
    ck_assert_str_eq(survey->remarks[0].text, "only the first 256 devices are listed");
}
END_TEST

START_TEST(remarks_are_distinct_and_bounded)
{
    ttops_survey_remark(survey, "one", "same");
    ttops_survey_remark(survey, "other", "same");
    ttops_survey_remark(survey, "one", "same");
    ck_assert_uint_eq(survey->remark_count, 2);
    for (int i = 0; i < TTOPS_MAX_REMARKS; i++)
        ttops_survey_remark(survey, "one", "%d", i);
    ck_assert_uint_eq(survey->remark_count, TTOPS_MAX_REMARKS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, an_id_is_unique_only_within_a_backend);
    tcase_add_test(tests, a_full_survey_says_so_once);
    tcase_add_test(tests, remarks_are_distinct_and_bounded);
}
