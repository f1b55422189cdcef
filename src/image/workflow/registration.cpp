#include "image/workflow/registration.h"

#include "image/general/preset.h"
#include "image/lung/preset.h"
#include "settings/schema.h"

namespace fieldwalk::image {
namespace {

/// Whether a scan without a mask is a chest CT. If so, it gets its lungs as its mask.
bool has_lungs(const StageContext& context, PreparedScan& scan) {
  // Less air than this may be the sinuses, or gas in the gut.
  constexpr double min_lung_volume = 300e3;
  if (!water_level_of_ct(scan.image)) return false;
  try {
    Volume lungs = lung_mask(context, scan.image);
    if (reduce(lungs, Reduction::sum) * lungs.grid.voxel_volume() < min_lung_volume) return false;
    scan.mask = std::move(lungs);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

Choice choose_preset(const StageContext& context, PreparedScan& fixed) {
  const Settings& settings = context.settings;
  if (settings.preset != "auto") return {settings.preset, "it was asked for"};
  if (!settings.stop_after.empty()) return {"lung", "a stage of it was named"};
  if (settings.transform != "deformable") return {"general", fmt::format("the transform is {}", settings.transform)};
  if (fixed.image.grid.size.z == 1) return {"general", "the images have two dimensions"};
  if (fixed.has_mask()) return {"lung", "a mask was given"};
  if (has_lungs(context, fixed)) return {"lung", "the scans are CT, and hold lungs"};
  return {"general", "the fixed scan is no chest CT"};
}

void require_like_dimensions(const Grid& fixed, const Grid& moving) {
  if ((fixed.size.z == 1) != (moving.size.z == 1))
    throw InputError("one scan is a single slice and the other a volume; both must have two dimensions, or three");
  const auto normal = [](const Grid& grid) { return transpose(grid.to_world.linear).z / grid.spacing().z; };
  if (fixed.size.z == 1 && length(cross(normal(fixed), normal(moving))) > 1e-4)
    throw InputError("the two slices lie in planes that are not parallel");
}

}  // namespace

Settings validated(Settings settings) {
  // A schema takes an empty text for one that was not given, which only a setting without a default may be.
  const Value defaults = values_of(Settings{});
  const Value given = values_of(settings);
  for (const Value& usual : defaults.items)
    require_setting(usual.kind == Value::Kind::none || find_item(given, usual.key) != nullptr, KeyPath() / usual.key,
                    "must not be empty");
  return checked(std::move(settings));
}

Registrar::Registrar(Device& device, Monitor& monitor, const Scan& fixed, Settings settings, InitialTransform initial)
    : settings_(std::move(settings)),
      context_{device, monitor, settings_},
      initial_(std::move(initial)),
      fixed_name_{.name = fixed.name},
      has_given_mask_(fixed.mask) {
  if (!settings_.stop_after.empty() && (settings_.preset == "general" || settings_.transform != "deformable")) {
    throw InputError("{} is for the lung preset's own stages; to end a fit by intensities early, give {} alone",
                     Key{"stop_after"}, Key{"transform"});
  }
  PreparedScan scan = uploaded(fixed);
  preset_ = choose_preset(context_, scan);
  const auto preset = preset_.name == "lung" ? lung_preset : general_preset;
  pipeline_ =
      std::make_unique<Pipeline>(context_, preset(settings_, fixed.image.grid, initial_), fixed, std::move(scan));
}

Registrar::Registrar(Device& device, Monitor& monitor, const Scan& fixed, Settings settings, Stages stages)
    : settings_(std::move(settings)),
      context_{device, monitor, settings_},
      has_given_mask_(fixed.mask),
      pipeline_(std::make_unique<Pipeline>(context_, std::move(stages), fixed, uploaded(fixed))) {}

Registration Registrar::operator()(const Scan& moving) const {
  with_error_context(moving.name, [&] { require_like_dimensions(pipeline_->fixed().image.grid, moving.image.grid); });
  PreparedScan scan = uploaded(moving);
  const bool may_fall_back = settings_.preset == "auto" && preset_.name == "lung" && settings_.stop_after.empty();
  const bool falls_back = may_fall_back && !scan.has_mask() && !has_lungs(context_, scan);
  Registration result = (falls_back ? general_pipeline() : *pipeline_)(moving, std::move(scan));
  result.preset = falls_back ? Choice{"general", "the moving scan is no chest CT, and has no mask"} : preset_;
  return result;
}

PreparedScan Registrar::uploaded(const Scan& scan) const {
  return with_error_context(scan.name, [&] {
    // Margins are in millimetres, so the grids around such a scan would be vast.
    const Vec3d spacing = scan.image.grid.spacing();
    const bool is_general = settings_.preset == "general";
    if (!is_general && smallest_component(spacing) < 0.005)
      throw InputError("its voxels are {:g} x {:g} x {:g} mm; if those are metres, save it in millimetres", spacing.x,
                       spacing.y, spacing.z);
    PreparedScan prepared{upload(context_.device, scan.image)};
    if (scan.mask)
      prepared.mask = binary_mask(context_.device, *scan.mask, is_general || settings_.transform != "deformable");
    return prepared;
  });
}

Pipeline& Registrar::general_pipeline() const {
  if (!fallback_) {
    const PreparedScan& own = pipeline_->fixed();
    PreparedScan fixed{copy_of(own.image)};
    if (has_given_mask_) fixed.mask = copy_of(own.mask);
    fallback_ = std::make_unique<Pipeline>(context_, general_preset(settings_, own.image.grid, initial_), fixed_name_,
                                           std::move(fixed));
  }
  return *fallback_;
}

}  // namespace fieldwalk::image
