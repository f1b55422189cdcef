add_layer(base LIBRARIES fmt::fmt OpenMP::OpenMP_CXX)
add_layer(compute SUBFOLDERS cpu cuda opencl USES base
          LIBRARIES ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)

embed_opencl_files(fieldwalk_compute)
