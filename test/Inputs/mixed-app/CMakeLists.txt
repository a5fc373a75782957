# The program of ../app, with its send in C++.
cmake_minimum_required(VERSION 3.21)
project(Mixed C CXX)
find_package(Missive REQUIRED)
add_executable(app ../app/main.c ../app/pet.c)
set_source_files_properties(../app/main.c PROPERTIES LANGUAGE CXX)
target_link_libraries(app Missive::Missive)
