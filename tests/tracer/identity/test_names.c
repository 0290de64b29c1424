#include "tracer/identity/identity.h"

#include "tests/support/values.h"

static const struct {
    const char *operation, *wanted;
    bool matches;
} lookups[] = {
    {"ttnn.add", "ttnn::add", true},
    {"ttnn::add", "ttnn.add", true},
    {"ttnn::add", "add", true},
    {"ttnn.experimental.gather", "gather", true},
    {"ttnn::experimental::gather", "experimental.gather", true},
    {"ttnn.transformer.attention", "attention", true},
    {"experimental::gather", "gather", true},
    {"ttnn.add_", "add", false},
    {"ttnn.add", "dd", false},
    {"ttnn.add", "Add", false},
    {"ttnn.add", "ttnn:add", false},
    {"ttnn.add", "", false},
    {"ttnn.experimental.gather", "ttnn.gather", false},
};

START_TEST(operations_match_in_every_spelling)
{
    ck_assert_int_eq(ttops_operation_matches(lookups[_i].operation, lookups[_i].wanted), lookups[_i].matches);
}
END_TEST

static ttops_model model_of(const char *source)
{
    ttops_model model;

    ttops_model_of(test_arena(), source, &model);
    return model;
}

static const struct {
    const char *source, *file, *identifier;
} sources[] = {
    {"a/demo.py [HF_MODEL:org/Name]", "a/demo.py", "org/Name"},
    {" a.py[HF_MODEL: org/x ] lost [HF_MODEL:y]", "a.py", "org/x"},
    {"a.py [HF_MODEL: ]", "a.py [HF_MODEL: ]", NULL},
    {"a.py [HF_MODEL:org/x", "a.py [HF_MODEL:org/x", NULL},
    {" [HF_MODEL:org/x]", " [HF_MODEL:org/x]", NULL},
    {NULL, "unknown", NULL},
};

START_TEST(a_source_is_split_only_when_both_parts_are_there)
{
    ttops_model model = model_of(sources[_i].source);

    ck_assert_str_eq(model.source_file, sources[_i].file);
    ck_assert_pstr_eq(model.hf_identifier, sources[_i].identifier);
}
END_TEST

static const struct {
    const char *source, *name, *family;
} models[] = {
    {"models/demos/text/demo.py [HF_MODEL:org/Llama-9-1B]", "llama-9-1b", "llama"},
    {"demo.py [HF_MODEL:org/DeepSeek-R1-Distill-Qwen]", "deepseek-r1-distill-qwen", "qwen"},
    {"models/Mistral/demo.py [HF_MODEL:Plain]", "plain", "mistral"},
    {"models/demos/deepseek_v3/demo/demo.py", "deepseek_v3", "deepseek"},
    {"models/demos/audio/whisper/demo.py::test_demo[a/b]", "whisper", "whisper"},
    {"models/demos/vision/classification/ResNet50/demo.py", "resnet50", "resnet"},
    {"models/experimental/efficientnet_b0/tests/pcc/test_it.py", "efficientnet_b0", "efficientnet"},
    {"/tests/nightly/single_card/test_sentence_bert.py::test_it", "sentence_bert", "bert"},
    {"Models/Wormhole/segmentation_evaluation/heron.json", "heron", NULL},
    {"models/demos/test_demo.py", "demo", NULL},
    {"", "unknown", NULL},
};

START_TEST(models_get_a_name_and_a_family)
{
    ttops_model model = model_of(models[_i].source);

    ck_assert_str_eq(model.name, models[_i].name);
    ck_assert_pstr_eq(model.family, models[_i].family);
}
END_TEST

void add_tests(TCase *tests)
{
    add_table_test(tests, operations_match_in_every_spelling, lookups);
    add_table_test(tests, a_source_is_split_only_when_both_parts_are_there, sources);
    add_table_test(tests, models_get_a_name_and_a_family, models);
}
