set(driver ${PROJECT_BINARY_DIR}/bin/missive-cc)
list(JOIN MISSIVE_SANITIZE_FLAGS " " sanitize_flags)
include(${PROJECT_SOURCE_DIR}/cmake/ClangOptions.cmake)
missive_separate_options(${MISSIVE_CLANG} separate_options)
add_custom_command(
    OUTPUT ${driver}
    COMMAND ${CMAKE_COMMAND} -Dtemplate=${CMAKE_CURRENT_SOURCE_DIR}/missive-cc.in -Doutput=${driver}
            -Dplugin=$<TARGET_FILE:MissivePass> -DMISSIVE_CLANG=${MISSIVE_CLANG}
            -DLLVM_VERSION_MAJOR=${LLVM_VERSION_MAJOR} -DMISSIVE_SANITIZE_FLAGS=${sanitize_flags}
            -DMISSIVE_SEPARATE_OPTIONS=${separate_options} -P ${PROJECT_SOURCE_DIR}/cmake/WriteDriver.cmake
    DEPENDS missive-cc.in MissivePass
    VERBATIM)
add_custom_target(missive_driver ALL DEPENDS ${driver})
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
file(CREATE_LINK missive-cc ${PROJECT_BINARY_DIR}/bin/missive-c++ SYMBOLIC)
install(PROGRAMS ${driver} ${PROJECT_BINARY_DIR}/bin/missive-c++ DESTINATION bin)

# CMake takes "missive-" for a toolchain's prefix, and some versions then refuse link-time optimisation without these.
foreach(tool llvm-ar llvm-ranlib)
    file(CREATE_LINK ${LLVM_TOOLS_BINARY_DIR}/${tool} ${PROJECT_BINARY_DIR}/bin/missive-${tool} SYMBOLIC)
    install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/missive-${tool} DESTINATION bin)
endforeach()

add_subdirectory(report)
