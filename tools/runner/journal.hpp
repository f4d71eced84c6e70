#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

#include "model.hpp"

namespace clq {

// Each cell of a run, written to the output folder as it is settled, so that --resume can go on even after SIGKILL.
class Journal {
 public:
  // Throws InputError if the folder cannot be written, or if what is to be resumed was run with other flags.
  Journal(const std::filesystem::path& folder, const Run& run, bool resume);

  const std::vector<Result>& earlier_results() const { return earlier_; }

  void append(const Result& result);

  // For when the complete matrix is safely written.
  void discard();

 private:
  std::filesystem::path path_;
  std::vector<Result> earlier_;
  std::ofstream file_;
};

}  // namespace clq
