// What the tests of one ctest run share. Each is a process of its own, so this lives in files under the output folder.
#pragma once

#include "commands.hpp"
#include "reference_run.hpp"

namespace clq {

// A run's options, from the CLQUIRKS_ variables. `usual_baselines` apply unless those name others.
RunOptions options_from_environment(const std::filesystem::path& usual_baselines = {});

struct Session {
  std::vector<Target> targets;
  std::optional<std::string> baselines;
  std::optional<Reference> reference;
};

// One suite on one device.
struct Batch {
  Suite suite = Suite::build;
  DeviceId device;
};

struct BatchResult {
  std::vector<Result> results;
  std::vector<Figure> figures;
  std::string baseline_line;
  bool complete = false;
  bool usable = true;
};

// The readers throw InputError if the file is not there.
class SessionFiles {
 public:
  explicit SessionFiles(const std::filesystem::path& out) : folder_(out / ".ctest") {}

  void clear() const;

  void write(const Session& session) const;
  Session session() const;

  // The run and its devices, with no cells.
  void write(const Matrix& frame) const;
  Matrix frame() const;

  void write(const Batch& batch, const BatchResult& result) const;
  bool has(const Batch& batch) const;
  BatchResult result_of(const Batch& batch) const;

  std::filesystem::path reference_folder() const { return folder_ / "reference"; }
  std::filesystem::path summary_file() const { return folder_ / "summary.txt"; }

 private:
  std::filesystem::path file_of(const Batch& batch) const;

  std::filesystem::path folder_;
};

}  // namespace clq
