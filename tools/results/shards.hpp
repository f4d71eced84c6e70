// Shards that never reported. A lost shard takes its rows with it, so no cell shows the loss.
#pragma once

#include <set>

#include "table.hpp"

namespace clq {

struct ShardGap {
  const TableColumn* column = nullptr;  // The first of those that lack the shards.
  std::set<size_t> reported;
  size_t count = 0;
};

// Shards belong together if they chose the same probes and ran one release of a driver on one kind of device.
// Labels play no part, since a fleet may give each shard its own.
std::vector<ShardGap> shard_gaps(const Table& table);

}  // namespace clq
