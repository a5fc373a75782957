add_executable(missive-report report.c ${PROJECT_SOURCE_DIR}/msvprof/reader.c)
target_include_directories(missive-report PRIVATE ${PROJECT_SOURCE_DIR}/include)
set_target_properties(missive-report PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS missive-report DESTINATION bin)
