# Each folder uses only those before it.
set(layers support classes dispatch objects changes values messages loading)
list(TRANSFORM layers APPEND /*.c OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_library(missive_objects OBJECT ${sources})
target_include_directories(missive_objects PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_options(missive_objects PRIVATE -fno-plt -fno-semantic-interposition -fexceptions -ffunction-sections
                       $<$<CONFIG:>:-O2> ${MISSIVE_SANITIZE_FLAGS})

# A library that is loaded late may find glibc's static TLS used up. Descriptors, which AArch64 has by default, use it
# if it is there. Before 2.40, glibc's other path for them clobbers vector registers on x86-64.
include(CheckCCompilerFlag)
check_c_compiler_flag(-mtls-dialect=gnu2 MISSIVE_HAS_TLS_DESCRIPTORS)
if(MISSIVE_HAS_TLS_DESCRIPTORS)
    set_source_files_properties(support/threads.c classes/gates.c objects/lifetimes.c objects/mutex.c loading/exit.c
                                loading/load.c loading/turns.c loading/versions.c messages/receiving.c
                                PROPERTIES COMPILE_OPTIONS "-mtls-dialect=gnu2;-mgeneral-regs-only")
endif()

add_library(missive SHARED $<TARGET_OBJECTS:missive_objects>)
add_library(missive_static STATIC $<TARGET_OBJECTS:missive_objects>)
set_target_properties(missive PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(missive_static PROPERTIES OUTPUT_NAME missive)
# Slots outlive every library that uses them, so the runtime is never unloaded.
target_link_options(missive PRIVATE LINKER:-z,nodelete LINKER:-Bsymbolic-functions)
foreach(library missive missive_static)
    target_include_directories(${library} SYSTEM INTERFACE ${PROJECT_SOURCE_DIR}/include)
endforeach()
install(TARGETS missive missive_static DESTINATION lib)
