# The plugin runs inside the compiler, where an enclosing project's flags, such as sanitizers, do not belong.
if(NOT PROJECT_IS_TOP_LEVEL)
    foreach(flags C_FLAGS CXX_FLAGS MODULE_LINKER_FLAGS)
        set(CMAKE_${flags} "")
    endforeach()
    set_directory_properties(PROPERTIES COMPILE_OPTIONS -O2 LINK_OPTIONS "")
endif()

# Each folder uses only those before it. The files beside this one are on top.
set(layers llvm model profile relays caches guards generics bodies counting)
file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
foreach(layer IN LISTS layers)
    file(GLOB in_layer CONFIGURE_DEPENDS ${layer}/*.c ${layer}/*.cpp)
    list(APPEND sources ${in_layer})
endforeach()

# The plugin takes LLVM's symbols from the program that loads it.
add_library(MissivePass MODULE ${sources} ${PROJECT_SOURCE_DIR}/msvprof/reader.c)
set_target_properties(MissivePass PROPERTIES PREFIX "" CXX_STANDARD 17)
target_include_directories(MissivePass PRIVATE ${PROJECT_SOURCE_DIR}/include .)
target_include_directories(MissivePass SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_compile_definitions(MissivePass PRIVATE MISSIVE_VERSION="${PROJECT_VERSION}")
target_compile_options(MissivePass PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti -fno-exceptions>)
if(NOT PROJECT_IS_TOP_LEVEL)
    add_dependencies(missive MissivePass)
    add_dependencies(missive_static MissivePass)
endif()
install(TARGETS MissivePass DESTINATION lib)
