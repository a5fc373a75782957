# Examples are built as users build: with missive-cc. Each NAME.c here becomes examples/NAME in the build folder.
file(GLOB_RECURSE headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/*.h)

# missive_example(OUTPUT SOURCES... [OPTIONS flags...] [DEPENDS files...]), for this folder and those below it.
function(missive_example output)
    cmake_parse_arguments(PARSE_ARGV 1 example "" "" "OPTIONS;DEPENDS")
    add_custom_command(
        OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/${output}
        COMMAND ${PROJECT_BINARY_DIR}/bin/missive-cc -O2 -Wall -Wextra $<$<BOOL:${MISSIVE_WERROR}>:-Werror>
                ${example_UNPARSED_ARGUMENTS} ${example_OPTIONS} -o ${CMAKE_CURRENT_BINARY_DIR}/${output}
        DEPENDS ${example_UNPARSED_ARGUMENTS} ${example_DEPENDS} ${headers} missive missive_static missive_driver MissivePass
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
        COMMAND_EXPAND_LISTS VERBATIM)
    add_custom_target(example_${output} ALL DEPENDS ${CMAKE_CURRENT_BINARY_DIR}/${output})
endfunction()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
foreach(program IN LISTS programs)
    cmake_path(GET program STEM name)
    missive_example(${name} ${program} OPTIONS -pthread -lm)
endforeach()

file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(folder IN LISTS folders)
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
