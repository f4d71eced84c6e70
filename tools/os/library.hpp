// A shared library that is opened at run time, and never closed.
#pragma once

#include <stdexcept>
#include <string>

namespace clq {

struct LibraryError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Library {
 public:
  // `as_if_linked`: later libraries see its functions, and a preloaded library's come before its own.
  enum class Scope { own, as_if_linked };

  // Throws LibraryError.
  Library(const std::string& name, Scope scope);

  // Null if there is none.
  void* function(const char* name) const;

  // With links followed.
  std::string file() const;

 private:
  void* handle_;
  Scope scope_;
};

}  // namespace clq
