#pragma once

#include <string>
#include <vector>

namespace fieldwalk::io {

/// The usual names of the columns of coordinates.
inline const std::vector<std::string> x_names{"x", "xcollar", "east", "easting", "x_collar", "collar_x", "xlocation"};
inline const std::vector<std::string> y_names{"y", "ycollar", "north", "northing", "y_collar", "collar_y", "ylocation"};
inline const std::vector<std::string> z_names{"z",  "zcollar",  "elevation", "elev",
                                              "rl", "z_collar", "collar_z",  "zlocation"};

}  // namespace fieldwalk::io
