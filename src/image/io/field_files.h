// The files of the workflows that take a transform: its chain, a stored image to warp, and a result that may be linear
// or a field.
#pragma once

#include "image/io/image_file.h"
#include "image/workflow/apply.h"

namespace fieldwalk::image {

/// Each file is a field or a transform of ITK, by its suffix. A fixed point passes through them in this order.
Chain read_chain(const std::vector<io::Path>& paths, Monitor& monitor, io::CommonDimensions& dimensions);

/// Refuses a name that suits neither a linear transform nor a field.
void check_transform_name(const io::Path& path);

/// Refuses a name that does not suit the transform.
void write_transform(const io::Path& path, const std::variant<Affine, HostField>& transform, int dimensions);

/// Nearest-neighbour interpolation keeps the image's type, and the others give float32.
io::StoredImage warp_stored(const io::StoredImage& image, const Field& field, const WarpSettings& settings);

}  // namespace fieldwalk::image
