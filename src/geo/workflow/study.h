// A job's variables. Each is a deposit of its own, with its own composites, weights and top cuts. They share their
// domains.
#pragma once

#include "geo/workflow/deposit.h"

namespace fieldwalk::geo {

/// A job, and the data of each of its variables.
struct StudyData {
  config::Settings settings;
  std::vector<DepositData> variables;
};

/// What several variables share in one domain.
struct JointDomain {
  config::Domain settings;  ///< With all that it inherits, and then the models that were fitted for it.
  bool is_fitted = false, is_simulation_fitted = false;
};

class Study {
 public:
  Study(Device& device, Monitor& monitor, StudyData data);

  /// Of one variable.
  Study(Deposit only) { variables_.push_back(std::move(only)); }

  const config::Settings& settings() const { return is_joint() ? settings_ : first().settings(); }
  bool is_joint() const { return variables_.size() > 1; }
  std::size_t size() const { return variables_.size(); }

  Deposit& operator[](std::size_t variable) { return variables_[variable]; }
  const Deposit& operator[](std::size_t variable) const { return variables_[variable]; }

  /// Its domains, holes and solids stand for all.
  const Deposit& first() const { return variables_.front(); }

  /// What `of` gives for each variable's number.
  template <class Of>
  auto each_variable(const Of& of) const {
    std::vector<decltype(of(size()))> all;
    all.reserve(size());
    for (std::size_t v = 0; v < size(); ++v) all.push_back(of(v));
    return all;
  }

  /// Each variable's samples in a domain, and then those that it borrows.
  std::vector<Samples> conditioning_samples(std::size_t domain) const {
    return each_variable([&](std::size_t v) { return variables_[v].domains()[domain].conditioning_samples(); });
  }

  /// "_Fe", or nothing for the only variable.
  std::string suffix(std::size_t variable) const;

  /// One for each of the deposits' domains, or none for one variable.
  std::vector<JointDomain> joint_domains;

 private:
  config::Settings settings_;
  std::vector<Deposit> variables_;
};

}  // namespace fieldwalk::geo
