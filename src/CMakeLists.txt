add_layer(base LIBRARIES fmt::fmt OpenMP::OpenMP_CXX)
add_layer(compute SUBFOLDERS cpu cuda opencl USES base
          LIBRARIES ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:CUDA::cudart_static>)

add_layer(spatial USES compute)
add_layer(grid USES compute)
add_layer(mesh USES spatial grid)

embed_opencl_files(fieldwalk_compute)
