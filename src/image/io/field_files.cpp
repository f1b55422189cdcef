#include "image/io/field_files.h"

#include "grid/warp.h"
#include "image/io/affine_file.h"

namespace fieldwalk::image {

Chain read_chain(const std::vector<io::Path>& paths, Monitor& monitor, io::CommonDimensions& dimensions) {
  Chain chain;
  for (const io::Path& path : paths) {
    if (io::is_affine_file(path)) {
      std::ranges::move(io::read_itk_transform(path, dimensions).links, std::back_inserter(chain.links));
    } else {
      chain.links.emplace_back(io::read_field(path, monitor, dimensions));
    }
  }
  return chain;
}

void check_transform_name(const io::Path& path) {
  io::is_affine_file(path) ? io::check_affine_name(path) : io::check_image_name(path);
}

void write_transform(const io::Path& path, const std::variant<Affine, HostField>& transform, int dimensions) {
  const std::string name = io::final_name(path).filename();
  if (const auto* const field = std::get_if<HostField>(&transform)) {
    if (io::is_affine_file(path)) throw InputError("{}: the result is a field, so give it the name of an image", name);
    return io::write_image(path, *field, dimensions);
  }
  if (!io::is_affine_file(path))
    throw InputError("{}: the result is linear; end its name in .tfm, or give {} for a field on that grid", name,
                     Key{"like"});
  io::write_affine(path, std::get<Affine>(transform), dimensions);
}

io::StoredImage warp_stored(const io::StoredImage& image, const Field& field, const WarpSettings& settings) {
  io::StoredImage warped{field.grid, image.element};
  if (settings.interpolation == Interpolation::nearest) {
    const std::vector<Byte> outside = with_error_context(Key{"outside"}, [&] {
      return io::encode(image.element, settings.outside ? *settings.outside : io::min_value(image));
    });
    warped.bytes = warp_nearest(image.grid, image.bytes, field, outside);
  } else {
    warped = io::stored(warp_image(io::to_volume(image), field, settings));
  }
  warped.time_step = image.time_step;
  return io::with_dimensions(std::move(warped), image.dimensions);
}

}  // namespace fieldwalk::image
