#include "shards.hpp"

#include <sstream>

namespace clq {
namespace {

struct Share {
  size_t number = 1;
  size_t count = 1;
  std::set<std::string_view> selection;
};

Share share_of(const Run& run) {
  constexpr std::string_view shard_flag = "--shard=";
  Share share;
  for (const std::string& flag : run.flags) {
    for (const std::string_view choice : {"--suite=", "--probe=", "--exclude=", "--case="}) {
      if (flag.starts_with(choice)) share.selection.insert(flag);
    }
    if (!flag.starts_with(shard_flag)) continue;
    std::istringstream text(flag.substr(shard_flag.size()));
    char slash = 0;
    text >> share.number >> slash >> share.count;
  }
  return share;
}

}  // namespace

std::vector<ShardGap> shard_gaps(const Table& table) {
  if (table.extent() == Extent::as_chosen) return {};
  using Key = std::tuple<Lineage, std::string_view, size_t, std::set<std::string_view>>;
  std::map<Key, ShardGap> groups;
  for (const TableColumn& column : table.columns()) {
    for (const Run* run : column.runs) {
      const auto [number, count, selection] = share_of(*run);
      if (number < 1 || number > count) continue;
      const Key key(lineage_of(column), column.driver, count, selection);
      groups.try_emplace(key, ShardGap{.column = &column, .count = count}).first->second.reported.insert(number);
    }
  }
  std::vector<ShardGap> gaps;
  for (const auto& [key, group] : groups) {
    if (group.reported.size() < group.count) gaps.push_back(group);
  }
  return gaps;
}

}  // namespace clq
