#pragma once

#include <filesystem>
#include <optional>

#include "folder_lock.hpp"

namespace clq {

// A temporary folder that goes with this object. Making one also removes any that a killed clquirks left behind,
// and defers interruptions so that this one is not left.
class Scratch {
 public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // A new, empty folder inside this one. Safe to call from several threads.
  std::filesystem::path new_folder() const;

  // Throws InputError if there is too little room for a driver's compiler to work in.
  void check_room() const;

 private:
  std::filesystem::path path_;
  std::optional<FolderLock> lock_;
};

}  // namespace clq
