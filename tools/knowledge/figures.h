/* The probes that a device's own figures answer, with no measurement. Each rule is its probe's trigger.
 * C99 and C++11: clquirks compiles this file, and copies it into the header that it exports. */
#ifndef CLQUIRKS_FIGURES_H
#define CLQUIRKS_FIGURES_H

#include <string.h>

enum clquirks_answer { CLQUIRKS_UNKNOWN, CLQUIRKS_UNAFFECTED, CLQUIRKS_AFFECTED };

/* Each query's name after CL_DEVICE_, and its type. Of several values, the figure is the largest. */
#define CLQUIRKS_EACH_FIGURE(FIGURE)         \
  FIGURE(MAX_WORK_GROUP_SIZE, size_t)        \
  FIGURE(MAX_WORK_ITEM_SIZES, size_t)        \
  FIGURE(IMAGE_SUPPORT, cl_bool)             \
  FIGURE(IMAGE2D_MAX_WIDTH, size_t)          \
  FIGURE(IMAGE2D_MAX_HEIGHT, size_t)         \
  FIGURE(MAX_SAMPLERS, cl_uint)              \
  FIGURE(MAX_READ_IMAGE_ARGS, cl_uint)       \
  FIGURE(GLOBAL_MEM_SIZE, cl_ulong)          \
  FIGURE(MAX_MEM_ALLOC_SIZE, cl_ulong)       \
  FIGURE(MAX_CONSTANT_BUFFER_SIZE, cl_ulong) \
  FIGURE(ADDRESS_BITS, cl_uint)

#define CLQUIRKS_NAME_FIGURE(name, type) CLQUIRKS_FIGURE_##name,
enum clquirks_figure { CLQUIRKS_EACH_FIGURE(CLQUIRKS_NAME_FIGURE) CLQUIRKS_FIGURE_COUNT };
#undef CLQUIRKS_NAME_FIGURE

struct clquirks_figures {
  unsigned long long value[CLQUIRKS_FIGURE_COUNT];
  char known[CLQUIRKS_FIGURE_COUNT];
};

/* One probe's look at the figures. */
struct clquirks_reading {
  const struct clquirks_figures* figures;
  char used[CLQUIRKS_FIGURE_COUNT];
  int missed; /* A figure that the probe needs is not known. */
};

static inline int clquirks_knows(struct clquirks_reading* reading, enum clquirks_figure figure) {
  reading->used[figure] = reading->figures->known[figure];
  if (!reading->used[figure]) reading->missed = 1;
  return reading->used[figure];
}

/* Whether both figures are known, and the first is the larger. */
static inline int clquirks_exceeds(struct clquirks_reading* reading, enum clquirks_figure a, enum clquirks_figure b) {
  return clquirks_knows(reading, a) && clquirks_knows(reading, b) &&
         reading->figures->value[a] > reading->figures->value[b];
}

static inline int clquirks_is_below(struct clquirks_reading* reading, enum clquirks_figure figure,
                                    unsigned long long floor) {
  return clquirks_knows(reading, figure) && reading->figures->value[figure] < floor;
}

static inline int clquirks_belies_image_support(struct clquirks_reading* reading, enum clquirks_figure limit) {
  const unsigned long long* value = reading->figures->value;
  return clquirks_knows(reading, CLQUIRKS_FIGURE_IMAGE_SUPPORT) && clquirks_knows(reading, limit) &&
         (value[limit] > 0) != (value[CLQUIRKS_FIGURE_IMAGE_SUPPORT] > 0);
}

static inline int clquirks_outgrows_addresses(struct clquirks_reading* reading, enum clquirks_figure size) {
  const unsigned long long* value = reading->figures->value;
  return clquirks_is_below(reading, CLQUIRKS_FIGURE_ADDRESS_BITS, 64) && clquirks_knows(reading, size) &&
         value[size] > 1ULL << value[CLQUIRKS_FIGURE_ADDRESS_BITS];
}

static inline enum clquirks_answer clquirks_read_figures(const char* probe, struct clquirks_reading* reading) {
  int affected = 0;
  if (strcmp(probe, "limits.work-group-size-above-one") == 0) {
    affected = clquirks_is_below(reading, CLQUIRKS_FIGURE_MAX_WORK_GROUP_SIZE, 2);
  } else if (strcmp(probe, "limits.item-size-limits-within-group-limit") == 0) {
    affected = clquirks_exceeds(reading, CLQUIRKS_FIGURE_MAX_WORK_ITEM_SIZES, CLQUIRKS_FIGURE_MAX_WORK_GROUP_SIZE);
  } else if (strcmp(probe, "limits.image-limits-without-support") == 0) {
    affected = clquirks_belies_image_support(reading, CLQUIRKS_FIGURE_IMAGE2D_MAX_WIDTH) ||
               clquirks_belies_image_support(reading, CLQUIRKS_FIGURE_IMAGE2D_MAX_HEIGHT) ||
               clquirks_belies_image_support(reading, CLQUIRKS_FIGURE_MAX_SAMPLERS) ||
               clquirks_belies_image_support(reading, CLQUIRKS_FIGURE_MAX_READ_IMAGE_ARGS);
  } else if (strcmp(probe, "limits.memory-sizes-nest") == 0) {
    affected =
        clquirks_exceeds(reading, CLQUIRKS_FIGURE_MAX_MEM_ALLOC_SIZE, CLQUIRKS_FIGURE_GLOBAL_MEM_SIZE) ||
        clquirks_exceeds(reading, CLQUIRKS_FIGURE_MAX_CONSTANT_BUFFER_SIZE, CLQUIRKS_FIGURE_MAX_MEM_ALLOC_SIZE) ||
        clquirks_outgrows_addresses(reading, CLQUIRKS_FIGURE_MAX_MEM_ALLOC_SIZE);
  } else if (strcmp(probe, "limits.large-matrix") == 0) {
    /* A higher limit settles nothing: only a run shows that the memory can be had. */
    return clquirks_is_below(reading, CLQUIRKS_FIGURE_MAX_MEM_ALLOC_SIZE, 400000000) ? CLQUIRKS_AFFECTED
                                                                                     : CLQUIRKS_UNKNOWN;
  } else {
    return CLQUIRKS_UNKNOWN;
  }
  if (affected) return CLQUIRKS_AFFECTED;
  return reading->missed ? CLQUIRKS_UNKNOWN : CLQUIRKS_UNAFFECTED;
}

#endif
