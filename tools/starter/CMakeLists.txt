# The same as the Makefile, if you prefer CMake:  cmake -B build && cmake --build build
cmake_minimum_required(VERSION 3.16)
project(mygame C)
find_package(retick REQUIRED HINTS "/usr/local")

add_library(rules OBJECT game.c)
set_target_properties(rules PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_link_libraries(rules PRIVATE retick::game)

add_library(module MODULE)
set_target_properties(module PROPERTIES OUTPUT_NAME "mygame" PREFIX "")
target_link_libraries(module PRIVATE rules)

add_executable(client client.c screen.c)
target_link_libraries(client PRIVATE rules retick::retick)
