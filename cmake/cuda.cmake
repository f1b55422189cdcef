# Enables CUDA where there is an nvcc, and otherwise turns FIELDWALK_CUDA off.
if(FIELDWALK_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME /usr/local/cuda PATH_SUFFIXES bin)
  if(NOT CMAKE_CUDA_COMPILER)
    message(STATUS "There is no nvcc, so the program will use OpenCL and the CPU only")
    set(FIELDWALK_CUDA OFF)
  endif()
endif()

if(FIELDWALK_CUDA)
  # Machine code from Turing to Hopper, and PTX that the driver compiles for later GPUs.
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "The GPUs to compile for")
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  enable_language(CUDA)
  find_package(CUDAToolkit REQUIRED)
  # CMake 3.25 does not know nvcc's flag for C++20.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA_STANDARD 20)
  # A kernel file uses only some of the functions that it includes (177).
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-lineinfo;--diag-suppress=177;-Xcompiler=-Wno-psabi>")
  add_compile_definitions(FIELDWALK_CUDA)
endif()
