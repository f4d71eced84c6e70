// Separate options with single spaces, and trim the ends.
// Probes: build.options-with-extra-spaces
// Replaces: clBuildProgram clCompileProgram
#include "common/options.h"

static inline char* clq_edit_options(cl_program program, cl_device_id device, const char* options) {
  (void)program;
  (void)device;
  if (!options) return NULL;
  char* tidy = clq_copy_options(options, "");
  size_t size = 0;
  for (const char* word = options + strspn(options, CLQ_BLANKS); *word; word += strspn(word, CLQ_BLANKS)) {
    const size_t length = clq_word_length(word);
    if (size > 0) tidy[size++] = ' ';
    memcpy(tidy + size, word, length);
    size += length;
    word += length;
  }
  tidy[size] = '\0';
  if (strcmp(tidy, options) != 0) return tidy;
  free(tidy);
  return NULL;
}

#include "common/edited_options.h"
