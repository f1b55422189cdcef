# add_layer(<folder> [SUBFOLDERS ...] [USES <layer>...] [MAY_USE <layer>...] [LIBRARIES ...])
#
# Makes the library fieldwalk_<folder> from the files in src/<folder>. They may include only their own layer and the
# ones that it uses, directly or not. MAY_USE names layers that an option can leave out.
function(add_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SUBFOLDERS;USES;MAY_USE;LIBRARIES")
  layer_target(target ${folder})
  list(TRANSFORM layer_SUBFOLDERS PREPEND ${folder}/)
  set(visible ${folder} ${layer_SUBFOLDERS})
  list(TRANSFORM visible APPEND "/*.*" OUTPUT_VARIABLE patterns)
  file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${patterns})
  if(NOT FIELDWALK_CUDA)
    list(FILTER files EXCLUDE REGEX "/cuda/")
  endif()

  add_library(${target} STATIC ${files})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${layer_LIBRARIES})
  foreach(used IN LISTS layer_USES)
    layer_target(used_target ${used})
    target_link_libraries(${target} PUBLIC ${used_target})
    get_target_property(inherited ${used_target} VISIBLE_FOLDERS)
    list(APPEND visible ${inherited})
  endforeach()
  set_target_properties(${target} PROPERTIES VISIBLE_FOLDERS "${visible}")

  foreach(file IN LISTS files)
    check_includes(${file} "${visible};${layer_MAY_USE}")
    if(file MATCHES "\\.(kernel\\.h|shared\\.h|cl)$")
      set_property(GLOBAL APPEND PROPERTY OPENCL_FILES ${file})
    endif()
  endforeach()

  list(FILTER files INCLUDE REGEX "\\.kernel\\.h$")
  if(FIELDWALK_CUDA AND files)
    list(TRANSFORM files REPLACE ".+" "#include \"\\0\"\n")
    list(JOIN files "" includes)
    file(CONFIGURE OUTPUT ${folder}/kernels.cu CONTENT "${includes}")
    target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${folder}/kernels.cu)
  endif()
  if(FIELDWALK_SANITIZE AND folder MATCHES "^(base|io)")
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

function(layer_target result folder)
  string(REPLACE "/" "_" name ${folder})
  set(${result} fieldwalk_${name} PARENT_SCOPE)
endfunction()

function(check_includes file visible)
  file(STRINGS ${file} includes REGEX "^#include \"")
  foreach(include IN LISTS includes)
    string(REGEX REPLACE "^#include \"(.*)/[^/]*\".*" "\\1" included_folder "${include}")
    if(NOT included_folder IN_LIST visible)
      message(FATAL_ERROR "src/${file} has ${include}, but its layer does not use ${included_folder}")
    endif()
  endforeach()
endfunction()

# Compiles the text of every layer's kernel files into <target>, for the OpenCL driver.
function(embed_opencl_files target)
  get_property(files GLOBAL PROPERTY OPENCL_FILES)
  add_custom_command(
    OUTPUT embedded_files.cpp
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp
            -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake
    DEPENDS ${files} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    VERBATIM)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded_files.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
