#ifndef CLQ_OPTIONS_H
#define CLQ_OPTIONS_H
#include "host.h"

typedef void(CL_CALLBACK* clq_build_callback)(cl_program program, void* data);

#define CLQ_BLANKS " \t\r\n"

// A copy with `more` after it, for the caller to free.
static inline char* clq_copy_options(const char* options, const char* more) {
  const size_t size = (options ? strlen(options) : 0) + strlen(more) + 2;
  char* copy = (char*)malloc(size);
  if (!copy) abort();
  snprintf(copy, size, "%s%s%s", options ? options : "", options && *options && *more ? " " : "", more);
  return copy;
}

// Blanks between double quotes do not end a word.
static inline size_t clq_word_length(const char* word) {
  size_t length = 0;
  for (int quoted = 0; word[length] && (quoted || !strchr(CLQ_BLANKS, word[length])); ++length) {
    if (word[length] == '"') quoted = !quoted;
  }
  return length;
}

// Where the option stands, or NULL.
static inline const char* clq_find_option(const char* options, const char* option) {
  for (const char* word = options; word && *word; word += strspn(word, CLQ_BLANKS)) {
    const size_t length = clq_word_length(word);
    if (length == strlen(option) && strncmp(word, option, length) == 0) return word;
    word += length;
  }
  return NULL;
}

static inline void clq_remove_option(char* options, const char* option) {
  for (const char* found = NULL; (found = clq_find_option(options, option)) != NULL;) {
    const char* rest = found + strlen(option);
    rest += strspn(rest, CLQ_BLANKS);
    memmove(options + (found - options), rest, strlen(rest) + 1);
  }
}

// The first device that a build is for, or NULL.
static inline cl_device_id clq_build_device(cl_program program, cl_uint count, const cl_device_id* devices) {
  cl_device_id all[64] = {NULL};
  if (count > 0 && devices) return devices[0];
  clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof all, all, NULL);
  return all[0];
}
#endif
