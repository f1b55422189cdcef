#include "io/mesh_file.h"

#include "io/dxf.h"
#include "io/obj.h"
#include "io/stl.h"

namespace fieldwalk::io {

HostMesh read_mesh(const Path& path) {
  if (has_suffix(path, ".obj")) return read_obj(path);
  return has_suffix(path, ".dxf") ? read_dxf(path) : read_stl(path);
}

}  // namespace fieldwalk::io
