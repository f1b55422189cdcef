#pragma once

#include "cli/geo/deposit.h"

namespace fieldwalk::cli {

/// Writes `stem`.csv, and `stem`.dat if the job asks for Geo-EAS, with a row for each sample. Its position and value
/// come before these columns, and its hole and domain after them.
void write_samples(io::ResultFolder& folder, const std::string& stem, const Deposit& deposit, const io::Columns& more);

}  // namespace fieldwalk::cli
