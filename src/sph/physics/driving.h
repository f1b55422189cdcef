// The terms that put energy in from outside. Their work counts against what has been radiated.
#pragma once

#include "sph/physics/term.h"

namespace fieldwalk::sph {

class Driving : public Term {
 public:
  /// The field of that name keeps each particle's last rates.
  explicit Driving(std::string field_name) : field_name_(std::move(field_name)) {}

  void add_fields(Device& device, const Model& model, const Layout& layout, DeviceFields& fields) final;
  void compute(Step& step) final;
  bool is_idle() const final { return is_idle_; }

 private:
  /// Accelerations, and du/dt in w, of the first particles or of all.
  virtual Buffer<Vec4> rates(Step& step) = 0;

  FieldKey<Vec4> last_rates() const { return {field_name_.c_str()}; }

  std::string field_name_;
  bool is_idle_ = false;
};

}  // namespace fieldwalk::sph
