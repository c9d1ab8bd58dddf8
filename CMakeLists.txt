cmake_minimum_required(VERSION 3.21)
project(sightline VERSION 0.1.0 LANGUAGES C CXX
        DESCRIPTION "Collision and visibility service for game servers")

option(SIGHTLINE_DAEMON "Build the daemon as well as the library" ON)
option(SIGHTLINE_TESTS "Build the C tests (needs cmocka)" OFF)
option(SIGHTLINE_BENCH "Build the benchmarks (needs Embree, Chipmunk and Box2D)" OFF)
option(SIGHTLINE_FUZZ "Build the fuzzers (needs clang; see tests/fuzz/run)" OFF)
option(SIGHTLINE_WERROR "Treat warnings as errors" OFF)
set(SIGHTLINE_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

# A build type for sanitizers: quick to compile, with line numbers and assertions.
set(CMAKE_C_FLAGS_SANITIZE "-O1 -g1")
set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1")

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wconversion -Wshadow)
# Fusing a multiply and an add changes the last bit, and results must not depend on the processor.
add_compile_options(-ffp-contract=off -fno-math-errno)
# This asks for no new instructions. GCC's generic tuning clears a small struct with `rep stos`,
# whose start-up adds up to a tenth of a small query.
if(CMAKE_C_COMPILER_ID STREQUAL "GNU" AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64|amd64")
  add_compile_options(-mtune=skylake)
endif()
if(SIGHTLINE_WERROR)
  add_compile_options(-Werror)
endif()
if(SIGHTLINE_SANITIZE)
  add_compile_options(-fsanitize=${SIGHTLINE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SIGHTLINE_SANITIZE})
  if(SIGHTLINE_SANITIZE MATCHES address)
    add_compile_definitions(SL_GUARD_ARENAS)
  endif()
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig)

add_subdirectory(core)
if(SIGHTLINE_DAEMON)
  add_subdirectory(server)
endif()
add_subdirectory(deploy/packaging)
if(SIGHTLINE_TESTS)
  enable_testing()
  add_subdirectory(tests/core)
endif()
if(SIGHTLINE_DAEMON AND (SIGHTLINE_TESTS OR SIGHTLINE_FUZZ))
  add_subdirectory(tests/server)
endif()
if(SIGHTLINE_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(SIGHTLINE_BENCH)
  add_subdirectory(tests/bench)
endif()
