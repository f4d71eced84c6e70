#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "model.hpp"

namespace clq {

// A matrix is attached in public, so what drivers say is cleared of this machine's paths and names, and bounded.
class Redactor {
 public:
  explicit Redactor(const std::filesystem::path& scratch);

  std::string clean(const std::string& text) const;
  void clean(Result& result) const;

 private:
  std::vector<std::pair<std::string, std::string>> paths_;
  std::vector<std::pair<std::string, std::string>> names_;
};

}  // namespace clq
