#include "cli/image/commands.h"
#include "image/phantom.h"
#include "io/image/image_file.h"

namespace fieldwalk::cli {

std::vector<std::string> make_image_demo(const io::Path& folder) {
  const image::Phantom phantom = image::lung_phantom(128);
  const auto write = [&](const char* name, const HostVolume& volume) {
    io::write_image(folder / name, io::stored(volume));
    return (folder / name).string();
  };
  return {"image",
          "register",
          write("fixed.nii.gz", phantom.fixed.image),
          write("moving.nii.gz", phantom.moving.image),
          "--fixed-mask",
          write("fixed_mask.nii.gz", phantom.fixed.mask),
          "--moving-mask",
          write("moving_mask.nii.gz", phantom.moving.mask)};
}

}  // namespace fieldwalk::cli
