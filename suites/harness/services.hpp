// What a probe may ask of the program that runs it. The worker is one such program; standalone/services.hpp is
// the other's side.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace clq {

// The text of a kernel file, by its path below suites/. Spell the whole path in one literal, so that `report` finds it.
std::string kernel_file(const std::string& path);

// Adds a remark to the cell, whatever its status: a size that was chosen, say.
void note(const std::string& remark);

// Whether this case of the probe is to run now.
bool is_chosen(const std::string& id);

// Runs a case, if it is chosen. In the trigger its result is reported and the probe goes on; in any other part a
// mismatch ends the part. A skip leaves only that case out.
void run_case(const std::string& id, const std::function<void()>& body);

// Whether what is too costly for every run is wanted: under --thorough, or for cases that --case names.
bool is_thorough();

// `rgb` holds three bytes a pixel, row by row.
void attach_picture(const std::string& name, int width, int height, const std::vector<unsigned char>& rgb);

// Records the median and range of `samples` beside the matrix.
void record_figure(const std::string& name, const std::string& unit, std::vector<double> samples,
                   const std::string& detail);

// A new, empty folder, which is removed after the run.
std::filesystem::path scratch_folder();

// Where REFERENCE blocks leave their results for the other parts. Empty when there is no PoCL to run them.
std::filesystem::path reference_folder();

// Whether the run was given --large.
bool large_sizes();

// Whether this is the reference driver's process, running a REFERENCE block.
bool making_reference();

// What the reference driver stored under this name, or else what `on_host` computes. The cell says which.
std::vector<double> reference_result(const std::string& name, const std::function<std::vector<double>()>& on_host);

// In the reference driver's process, stores a result that has been checked against the host's.
void offer_reference(const std::string& name, const std::vector<double>& result);

// Attaches pictures of two planes of values, and of where they are more than `distance` apart.
void attach_mismatch(int width, int height, int channels, const double* expected, const double* observed,
                     double distance);

struct Gpu;

// Whether the device's measured rate is too low for the workloads' full sizes. The cell then gives the rate.
bool slow_device(const Gpu& gpu);

}  // namespace clq
