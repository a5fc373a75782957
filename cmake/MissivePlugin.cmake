# What a target gets by linking Missive. Both find_package and FetchContent come here.
cmake_policy(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/MissiveLinkStep.cmake")

# Says which of the project's languages will be compiled without the plugin.
function(missive_report_slow_languages llvm languages)
    foreach(language C CXX)
        set(compiler "${CMAKE_${language}_COMPILER_ID} ${CMAKE_${language}_COMPILER_VERSION}")
        if(NOT language IN_LIST languages OR CMAKE_${language}_COMPILER MATCHES "missive-c(c|\\+\\+)$")
            continue()
        elseif(NOT llvm)
            message(NOTICE "Missive: sends in ${language} will take the slower path, because the plugin was not built. "
                           "It needs clang 16, 19 or 22 as the compiler, and that version's llvm-dev package.")
        elseif(NOT compiler MATCHES "^Clang ${llvm}\\.")
            message(NOTICE "Missive: sends in ${language} will take the slower path, because the plugin is for clang "
                           "${llvm} and the compiler is ${compiler}. Set CMAKE_${language}_COMPILER to clang ${llvm}.")
        endif()
    endforeach()
endfunction()

# Whether a link can be left to run the pass: the plugin's lld is there, and the project's flags name no other linker.
function(missive_can_lower_in_linker lld result)
    set(flags "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS} ${CMAKE_EXE_LINKER_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS} ")
    string(REPLACE "-fuse-ld=lld " "" flags "${flags}")
    if(EXISTS "${lld}" AND NOT flags MATCHES "-fuse-ld=|--ld-path=" AND NOT CMAKE_LINKER_TYPE MATCHES "BFD|GOLD|MOLD")
        set(${result} TRUE PARENT_SCOPE)
    else()
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()

# Has whatever links one of the targets compile with the plugin, if its compiler is the clang of that major version.
function(missive_load_plugin plugin llvm lld)
    # -fplugin lets -mllvm options and ccache see the plugin. The dependency entry recompiles when it changes.
    set(compile "-fplugin=${plugin}" "-fpass-plugin=${plugin}" "SHELL:-Xclang \"-fdepfile-entry=${plugin}\"")

    # CMake's interprocedural optimisation is ThinLTO. It needs the plugin's lld, whose back ends import from every input.
    set(ipo_property INTERPROCEDURAL_OPTIMIZATION)
    set(ipo_for_config "$<TARGET_PROPERTY:${ipo_property}_$<UPPER_CASE:$<CONFIG>>>")
    set(ipo "$<BOOL:$<IF:$<STREQUAL:${ipo_for_config},>,$<TARGET_PROPERTY:${ipo_property}>,${ipo_for_config}>>")
    set(ipo_compile "")
    set(ipo_link -fuse-ld=lld "--ld-path=${lld}")
    list(APPEND compile "$<$<NOT:${ipo}>:$<GENEX_EVAL:$<TARGET_PROPERTY:MISSIVE_IMPORT_OPTIONS>>>")

    set(lower_in_linker "SHELL:-Xclang -mllvm -Xclang -missive-lto=auto")
    missive_can_lower_in_linker("${lld}" can_lower)
    if(can_lower)
        list(APPEND compile ${lower_in_linker})
    else()
        list(APPEND ipo_compile ${lower_in_linker})
    endif()

    foreach(language C CXX)
        set(version "$<${language}_COMPILER_VERSION>")
        set(matches "$<VERSION_GREATER_EQUAL:${version},${llvm}>,$<VERSION_LESS:${version},${llvm}.999>")
        set(compiles "$<AND:$<COMPILE_LANG_AND_ID:${language},Clang>,${matches}>")
        set(links "$<AND:$<LINK_LANG_AND_ID:${language},Clang>,${matches}>")
        foreach(target IN LISTS ARGN)
            target_compile_options(${target} INTERFACE "$<${compiles}:${compile}>"
                                                       "$<$<AND:${compiles},${ipo}>:${ipo_compile}>")
            target_link_options(${target} INTERFACE "$<$<AND:${links},${ipo}>:${ipo_link}>")
        endforeach()
    endforeach()
endfunction()

# missive_set_up_targets(PREFIX LLVM CLANG LANGUAGES TARGETS...). LLVM and CLANG are empty if there is no plugin.
function(missive_set_up_targets prefix llvm clang languages)
    if(NOT Missive_FIND_QUIETLY)
        missive_report_slow_languages("${llvm}" "${languages}")
    endif()
    if(NOT EXISTS "${clang}") # the package was built on another machine
        get_filename_component(clang "${CMAKE_C_COMPILER}" REALPATH)
    endif()
    get_filename_component(llvm_tools "${clang}" DIRECTORY)
    if(llvm)
        missive_load_plugin("${prefix}/lib/MissivePass.so" ${llvm} "${llvm_tools}/ld.lld" ${ARGN})
    endif()
    missive_add_link_step("${prefix}" "${llvm}" "${llvm_tools}")

    # A copy relocation would make a second class out of a shared library's.
    foreach(language C CXX)
        set(has_option "$<COMPILE_LANG_AND_ID:${language},Clang>,$<VERSION_GREATER_EQUAL:$<${language}_COMPILER_VERSION>,12>")
        foreach(target IN LISTS ARGN)
            target_compile_options(${target} INTERFACE "$<$<AND:${has_option}>:-fno-direct-access-external-data>")
        endforeach()
    endforeach()
endfunction()
