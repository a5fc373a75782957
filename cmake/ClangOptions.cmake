# missive_separate_options(CLANG RESULT) lists the options of that clang whose value is the next word. It gives clang
# every option, each followed by an unknown one: those that clang does not complain of were taken as values.
function(missive_separate_options clang result)
    execute_process(COMMAND ${clang} --autocomplete=- OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
    string(REGEX MATCHALL "\n-[-+_A-Za-z0-9]+" options "\n${listing}")
    list(TRANSFORM options STRIP)
    # clang lists no old spelling that has no help text.
    list(APPEND options -target -arch -specs --sysroot --output --language --prefix --std --stdlib --rtlib --for-linker
                        --force-link --define-macro --undefine-macro --include-directory --library-directory)
    list(REMOVE_DUPLICATES options)
    list(REMOVE_ITEM options --)

    list(TRANSFORM options REPLACE ".+" "\\0;-probe\\0" OUTPUT_VARIABLE probes)
    # Some options write the file that they name, even under -###.
    execute_process(COMMAND ${clang} "-###" ${probes} OUTPUT_QUIET ERROR_VARIABLE complaints
                    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles)
    string(REGEX MATCHALL "'-probe[^']+" flags "${complaints}")
    list(TRANSFORM flags REPLACE "^'-probe" "")
    list(REMOVE_ITEM options ${flags})
    if(NOT "-o" IN_LIST options OR "-c" IN_LIST options)
        message(FATAL_ERROR "Could not learn the options of ${clang}")
    endif()
    list(JOIN options " " options)
    set(${result} "${options}" PARENT_SCOPE)
endfunction()
