# Has each target import method bodies from the Missive libraries that it links, directly or not.
# The imports go in its property MISSIVE_IMPORT_OPTIONS, which only Missive's own compile options read.

# A library's objects change with every edit, and its bodies seldom do. So its importers depend on a list of its
# bundles' checksums, which is written only when it differs.
function(missive_list_bundles library result)
    set(list "${CMAKE_BINARY_DIR}/CMakeFiles/${library}-$<CONFIG>.bundles")
    set(${result} "${list}" PARENT_SCOPE)
    if(TARGET ${library}_missive_bundles)
        return()
    endif()
    add_custom_target(${library}_missive_bundles
        COMMAND ${CMAKE_COMMAND} "-Dlibrary=$<TARGET_FILE:${library}>" "-Dlist=${list}"
                -P "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/MissiveListBundles.cmake"
        BYPRODUCTS "${list}" VERBATIM)
    add_dependencies(${library}_missive_bundles ${library})
endfunction()

# Static libraries may link each other, and then neither can be built first.
function(missive_can_import target library result)
    set(${result} FALSE PARENT_SCOPE)
    get_target_property(type ${library} TYPE)
    missive_is_linked_by(${library} uses_missive)
    missive_names_linked_by(${library} its_names)
    if(type MATCHES "^(SHARED|STATIC|UNKNOWN)_LIBRARY$" AND uses_missive AND NOT target IN_LIST its_names)
        set(${result} TRUE PARENT_SCOPE)
    endif()
endfunction()

function(missive_import_file target file dependency)
    set_property(TARGET ${target} APPEND PROPERTY MISSIVE_IMPORT_OPTIONS
                 "SHELL:-Xclang -mllvm -Xclang \"-missive-import=${file}\""
                 "SHELL:-Xclang \"-fdepfile-entry=${dependency}\"")
endfunction()

# A library from outside the project may be yet to be built, with nothing to say when.
function(missive_import_library target library)
    get_target_property(is_outside ${library} IMPORTED)
    if(is_outside)
        get_target_property(file ${library} LOCATION)
        if(EXISTS "${file}")
            missive_import_file(${target} "${file}" "${file}")
        endif()
    else()
        missive_list_bundles(${library} list)
        add_dependencies(${target} ${library}_missive_bundles)
        missive_import_file(${target} "$<TARGET_FILE:${library}>" "${list}")
    endif()
endfunction()

function(missive_add_imports target)
    get_target_property(is_wanted ${target} MISSIVE_IMPORT)
    if(NOT is_wanted AND NOT is_wanted MATCHES NOTFOUND)
        return()
    endif()
    missive_names_linked_by(${target} names)
    foreach(library IN LISTS names)
        if(TARGET ${library})
            missive_can_import(${target} ${library} can_import)
            if(can_import)
                missive_import_library(${target} ${library})
            endif()
        endif()
    endforeach()
endfunction()
