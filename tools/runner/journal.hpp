#pragma once

#include <filesystem>
#include <fstream>
#include <vector>

#include "model.hpp"

namespace clq {

// Each cell of a run, written to the output folder as it is settled, so that --resume can go on even after SIGKILL.
class Journal {
 public:
  // `frame` holds the run and its devices. Throws InputError if the folder cannot be written, or if what is to be
  // resumed was run with other flags or settings.
  Journal(const std::filesystem::path& folder, const Matrix& frame, bool resume);

  // Of the devices that are there now.
  const std::vector<Result>& earlier_results() const { return earlier_; }

  // The earlier run had these, and their cells wait in the journal.
  const std::vector<Device>& missing_devices() const { return missing_devices_; }

  void append(const Result& result);

  // For when the complete matrix is safely written.
  void discard();

 private:
  void read(const Matrix& frame);

  std::filesystem::path path_;
  std::vector<Device> missing_devices_;
  std::vector<Result> earlier_;
  std::ofstream file_;
};

}  // namespace clq
