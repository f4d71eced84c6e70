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

  // Of paths only. A detail is our own sentence, and a host may be called `build` or `kernel`.
  std::string clean(std::string text) const;

  // Of the user's and the host's names too.
  std::string clean_log(const std::string& log) const;

  void clean(Result& result) const;

 private:
  void add_path(std::string path, const std::string& stand_in);

  std::vector<std::pair<std::string, std::string>> paths_;
  std::vector<std::pair<std::string, std::string>> names_;
};

}  // namespace clq
