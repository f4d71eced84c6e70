#include "services.hpp"

#include <algorithm>
#include <map>

#include "files.hpp"
#include "job_record.hpp"
#include "png.hpp"
#include "recorder.hpp"
#include "tracing.hpp"

namespace clq {

const std::map<std::string_view, std::string_view>& embedded_kernels();

JobRecord& current_job() {
  static JobRecord record;
  return record;
}

std::string kernel_file(const std::string& path) {
  const auto found = embedded_kernels().find(path);
  if (found == embedded_kernels().end()) throw SuiteError("there is no kernel file " + path);
  return std::string(found->second);
}

void note(const std::string& remark) {
  auto& notes = current_job().outcome.notes;
  if (std::find(notes.begin(), notes.end(), remark) == notes.end()) notes.push_back(remark);
}

void attach_picture(const std::string& name, int width, int height, const std::vector<unsigned char>& rgb) {
  current_job().outcome.pictures.push_back({name, base64_png(width, height, rgb)});
}

void record_figure(const std::string& name, const std::string& unit, std::vector<double> samples,
                   const std::string& detail) {
  std::sort(samples.begin(), samples.end());
  const double median = (samples.at(samples.size() / 2) + samples.at((samples.size() - 1) / 2)) / 2;
  current_job().outcome.figures.push_back(
      {.name = name, .unit = unit, .median = median, .low = samples.front(), .high = samples.back(), .detail = detail});
}

std::filesystem::path scratch_folder() {
  cannot_be_recorded("it needs files");
  return make_unique_folder(std::filesystem::temp_directory_path(), "probe-");
}

// The runner removes a probe's folder if the reference driver failed it.
std::filesystem::path reference_folder() {
  const std::filesystem::path of_all_probes = current_job().job.reference_folder;
  return of_all_probes.empty() ? of_all_probes : of_all_probes / current_job().running.text;
}

bool making_reference() { return current_job().job.task == Task::reference; }

bool large_sizes() { return current_job().job.large; }

bool is_thorough() { return current_job().job.thorough; }

}  // namespace clq
