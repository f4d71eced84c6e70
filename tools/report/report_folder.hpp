// The folder that `report` writes. What an earlier report left there goes, and nothing else is touched.
#pragma once

#include <filesystem>

#include "findings.hpp"
#include "reproducer.hpp"

namespace clq {

// Returns the paths of the files.
std::vector<std::string> write_report(const std::filesystem::path& folder, const std::string& report,
                                      const Reproducer& reproducer);

// A folder for each of a device's findings, and index.md.
class ReportIndex {
 public:
  // Throws InputError if the folder has an index.md of somebody else's.
  ReportIndex(std::filesystem::path folder, const Table& table, const TableColumn& column);

  void add(const Finding& finding, const std::string& report, const Reproducer& reproducer);
  void add_without_report(const Finding& finding, const std::string& reason);

  // Returns the index's path.
  std::filesystem::path finish() const;

 private:
  void add_row(const Finding& finding, const std::string& files);

  std::filesystem::path folder_;
  const Table& table_;
  std::string text_;
  std::vector<std::string> names_;
  std::vector<std::string> earlier_names_;
};

}  // namespace clq
