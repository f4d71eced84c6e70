// How the reference driver's process hands its results to the processes of the devices.
#pragma once

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "grid.hpp"

namespace clq {

// A full disk throws, which fails the reference job, and the host's result then serves.
template <class Stored>
void write_samples_as(const std::filesystem::path& path, const Samples& samples) {
  const std::vector<Stored> stored(samples.begin(), samples.end());
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.write(reinterpret_cast<const char*>(stored.data()), std::streamsize(stored.size() * sizeof(Stored)));
  file.close();
}

template <class Stored>
Samples read_samples_as(const std::filesystem::path& path) {
  if (!std::filesystem::exists(path)) return {};
  std::vector<Stored> stored(std::filesystem::file_size(path) / sizeof(Stored));
  std::ifstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file.read(reinterpret_cast<char*>(stored.data()), std::streamsize(stored.size() * sizeof(Stored)));
  return {stored.begin(), stored.end()};
}

// Most results are floats, and take half the room as such.
inline void store_result(const std::filesystem::path& folder, const std::string& name, const Samples& samples) {
  std::filesystem::create_directories(folder);
  if (std::ranges::all_of(samples, [](double value) { return float(value) == value; })) {
    write_samples_as<float>(folder / (name + ".floats"), samples);
  } else {
    write_samples_as<double>(folder / (name + ".doubles"), samples);
  }
}

// Empty if nothing was stored under this name.
inline Samples stored_result(const std::filesystem::path& folder, const std::string& name) {
  Samples samples = read_samples_as<float>(folder / (name + ".floats"));
  if (samples.empty()) samples = read_samples_as<double>(folder / (name + ".doubles"));
  return samples;
}

}  // namespace clq
