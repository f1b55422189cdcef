// Assigns blocks to domains, whole or with the fraction that lies inside.
#pragma once

#include "geo/domain/blocks.h"
#include "geo/domain/domaining.h"

namespace fieldwalk::geo {

struct DomainBlocks {
  BlockModel model;
  HostArray<int> domains;
  std::vector<double> fractions;  ///< Of each block that lies in any domain. Empty unless blocks are partial.
};

/// The blocks whose centres are in a domain. Or, with `is_partial`, those that have any part in one, each in the domain
/// of its largest part.
DomainBlocks cut_blocks(Device& device, Monitor& monitor, const BlockGrid& grid, const Domaining& domaining,
                        bool is_partial);

/// The same cells, with each that a surface crosses split into `parts`. Sub-blocks of one domain are joined again along
/// x.
DomainBlocks cut_sub_blocks(Device& device, Monitor& monitor, const BlockGrid& grid, const Domaining& domaining,
                            Int3 parts);

/// The free blocks whose centres are in a domain. `given` may have the domain of each, in place of the solids' and the
/// logs'.
DomainBlocks blocks_in_domains(Device& device, Monitor& monitor, const BlockModel& model, const Domaining& domaining,
                               std::span<const int> given = {});

}  // namespace fieldwalk::geo
