#include "death.hpp"

#include <regex>

namespace clq {

std::string Death::text() const {
  if (call.empty()) return cause + " before any OpenCL call";
  return cause + (in_call ? " in " : " after ") + call;
}

std::optional<Death> crash_told_in(const std::string& detail) {
  static const std::regex form(R"((SIG\w+|exit\(\d+\)|0x\w{8} \([a-z ]+\)) (in|after) (\w+))");
  std::smatch parts;
  if (!std::regex_search(detail, parts, form)) return std::nullopt;
  return Death{.cause = parts[1], .call = parts[3], .in_call = parts[2] == "in"};
}

}  // namespace clq
