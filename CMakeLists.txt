cmake_minimum_required(VERSION 3.25)
project(fieldwalk VERSION 0.1.0 LANGUAGES C CXX)

option(FIELDWALK_IMAGE "Build `fieldwalk image`, which needs ITK" ON)
option(FIELDWALK_GEO "Build `fieldwalk geo`" ON)
option(FIELDWALK_SPH "Build `fieldwalk sph`, which needs HDF5" ON)
option(FIELDWALK_CUDA "Build the CUDA back end if nvcc is found" ON)
option(FIELDWALK_TESTS "Build the tests" OFF)
option(FIELDWALK_WERROR "Treat warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Without the first two, loops that hold a square root or a comparison are not vectorised. Neither changes a result.
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math;-Wall;-Wextra;-Wno-psabi>"
                    "$<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>"
                    "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${FIELDWALK_WERROR}>>:-Werror>")

set(tools)
foreach(tool image geo sph)
  string(TOUPPER FIELDWALK_${tool} switch)
  if(${switch})
    list(APPEND tools ${tool})
    add_compile_definitions(${switch})
  endif()
endforeach()

include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
add_subdirectory(src)
if(FIELDWALK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
