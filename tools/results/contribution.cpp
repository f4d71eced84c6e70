#include "contribution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <regex>
#include <set>

#include "case_results.hpp"
#include "model_json.hpp"
#include "text.hpp"

namespace clq {
namespace {

using Objections = std::vector<std::string>;

void object_to_column(const Matrix& matrix, const Device& device, const std::vector<Probe>& catalogue,
                      Objections& objections) {
  const auto object = [&](const std::string& why) { objections.push_back(device.id.text + " " + why); };
  if (device.emulated) object("is emulated");
  for (const auto& [name, value] : device.settings) object("was run with the setting " + name);
  std::set<ProbeId> answered;
  bool has_a_pass = false;
  for (const Result& result : matrix.results) {
    if (result.device != device.id) continue;
    const auto probe = std::ranges::find(catalogue, result.probe, &Probe::id);
    if (probe != catalogue.end() && !is_partial(result, *probe)) answered.insert(result.probe);
    has_a_pass |= result.status == Status::pass;
  }
  const auto missing =
      std::ranges::count_if(catalogue, [&](const Probe& probe) { return !answered.contains(probe.id); });
  if (missing > 0)
    object(fmt::format("lacks the default cases of {} of this version's {} probes", missing, catalogue.size()));
  if (!has_a_pass) object("passes no probe");
}

// A run hides the names that it knows of, and a driver may print others.
void add_personal_texts(const Json& json, std::set<std::string>& found) {
  constexpr size_t longest_sought = 256;
  // The drivers that conda-forge builds name their own sources in their messages.
  static const std::regex home(R"(^.(home|users)[/\\]+(?!conda/feedstock_root/)[^/\\<\s]+)", std::regex::icase);
  if (json.is_structured()) {
    for (const Json& part : json) add_personal_texts(part, found);
  }
  if (!json.is_string()) return;
  const auto& text = json.get_ref<const std::string&>();
  for (size_t at = 0; (at = text.find_first_of("/\\", at)) != std::string::npos; ++at) {
    const std::string rest = text.substr(at, longest_sought);
    if (std::smatch match; std::regex_search(rest, match, home, std::regex_constants::match_continuous))
      found.insert(match.str());
  }
}

}  // namespace

std::vector<std::string> objections_to(const Matrix& matrix, const std::vector<Probe>& catalogue) {
  Objections objections;
  if (matrix.devices.empty()) objections.emplace_back("it has no device");
  if (matrix.runs.size() != 1)
    objections.push_back(fmt::format("it is of {} runs, and not of one", matrix.runs.size()));
  for (const Run& run : matrix.runs) {
    if (!run.complete) objections.emplace_back("its run did not finish; `clquirks run --resume` goes on with it");
  }
  if (std::ranges::count(matrix.probes, Suite::kernels, &Probe::suite) > 0) {
    objections.emplace_back("it holds launches from --kernels, which may be private");
  }
  for (const Device& device : matrix.devices) object_to_column(matrix, device, catalogue, objections);

  std::set<std::string> personal;
  for (const Json& part : {Json(matrix.runs), Json(matrix.devices)}) add_personal_texts(part, personal);
  for (Result result : matrix.results) {
    result.pictures.clear();
    add_personal_texts(result, personal);
  }
  for (const std::string& text : personal) objections.push_back(fmt::format("it names a home folder: {}", text));
  for (std::string& objection : objections) objection = one_line(objection);
  return objections;
}

}  // namespace clq
