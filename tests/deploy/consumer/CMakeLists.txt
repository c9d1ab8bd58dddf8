cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES C)

find_package(sightline 0.1 REQUIRED)
add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE sightline::sightline)
