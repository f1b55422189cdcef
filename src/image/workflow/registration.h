// Registers any number of moving scans to one fixed scan, by the preset that suits each pair.
#pragma once

#include "image/workflow/pipeline.h"

namespace fieldwalk::image {

/// Settings that a caller filled in, once they have met the schema's rules. Throws a SettingError.
Settings validated(Settings settings);

/// The fixed scan's own work is done once.
class Registrar {
 public:
  /// With the stages that the settings and the scans choose.
  Registrar(Device& device, Monitor& monitor, const Scan& fixed, Settings settings, InitialTransform initial = {});
  Registrar(Device& device, Monitor& monitor, const Scan& fixed, Settings settings, Stages stages);
  Registrar(const Registrar&) = delete;
  Registrar& operator=(const Registrar&) = delete;
  ~Registrar() = default;

  /// The monitor is warned of a result that looks bad.
  Registration operator()(const Scan& moving) const;

  /// As it was given or found. It has no values if there is none.
  HostVolume fixed_mask() const { return download(pipeline_->fixed().mask); }

 private:
  PreparedScan uploaded(const Scan& scan) const;
  Pipeline& general_pipeline() const;

  Settings settings_;
  StageContext context_;
  InitialTransform initial_;
  Scan fixed_name_;  ///< It has no voxels.
  bool has_given_mask_;
  Choice preset_;
  std::unique_ptr<Pipeline> pipeline_;
  mutable std::unique_ptr<Pipeline> fallback_;  ///< For a moving scan that is no chest CT, when the fixed one is.
};

}  // namespace fieldwalk::image
