#include "environment.hpp"

#include <uv.h>

#include <span>

namespace clq {

std::map<std::string, std::string> all_variables() {
  uv_env_item_t* items = nullptr;
  int count = 0;
  uv_os_environ(&items, &count);
  std::map<std::string, std::string> variables;
  for (const uv_env_item_t& item : std::span(items, count)) variables.emplace(item.name, item.value);
  uv_os_free_environ(items, count);
  return variables;
}

}  // namespace clq
