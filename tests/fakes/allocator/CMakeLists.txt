add_library(failing-allocator MODULE allocator.c)
target_compile_options(failing-allocator PRIVATE -fno-sanitize=all)
target_link_options(failing-allocator PRIVATE -fno-sanitize=all)
