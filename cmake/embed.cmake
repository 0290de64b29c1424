# Turns text files into C. Run as a script with PATTERNS (which files), NAME and OUTPUT (a path without its
# extension). A file called add_runs.sql becomes the string ${NAME}_add_runs, and all are listed by name in
# ${NAME}_files. A line "\ir other.sql" is replaced by that file, as in psql.

file(GLOB files ${PATTERNS})
list(SORT files)
string(TOUPPER ${NAME} guard)
set(header "#ifndef ${guard}_H\n#define ${guard}_H\n\n#include \"base/embedded.h\"\n\n")
get_filename_component(header_name ${OUTPUT}.h NAME)
set(source "#include \"${header_name}\"\n\n")
set(table "")

foreach(file IN LISTS files)
    get_filename_component(folder ${file} DIRECTORY)
    file(READ ${file} text)
    while(text MATCHES "\\\\ir ([a-z_/.]+\\.sql)\n")
        set(directive "${CMAKE_MATCH_0}")
        file(READ ${folder}/${CMAKE_MATCH_1} included)
        string(REPLACE "${directive}" "${included}" text "${text}")
    endwhile()

    string(HEX "${text}" bytes)
    string(REGEX REPLACE "(..)" "'\\\\x\\1'," bytes "${bytes}")
    get_filename_component(stem ${file} NAME_WLE)
    string(MAKE_C_IDENTIFIER ${NAME}_${stem} symbol)
    string(APPEND header "extern const char ${symbol}[];\n")
    string(APPEND source "const char ${symbol}[] = {${bytes} 0};\n")
    string(APPEND table "    {\"${stem}\", ${symbol}},\n")
endforeach()

list(LENGTH files count)
string(APPEND header "\nenum { ${guard}_COUNT = ${count} };\n")
string(APPEND header "extern const ttops_embedded ${NAME}_files[${guard}_COUNT];\n\n#endif\n")
string(APPEND source "\nconst ttops_embedded ${NAME}_files[] = {\n${table}};\n")
file(WRITE ${OUTPUT}.c "${source}")
file(CONFIGURE OUTPUT ${OUTPUT}.h CONTENT "${header}" @ONLY) # left alone when unchanged, which saves recompiling
