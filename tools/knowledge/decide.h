/* Weighs the measured columns for one device and one probe.
 * C99 and C++11: clquirks compiles this file, and copies it into the header that it exports. */
#ifndef CLQUIRKS_DECIDE_H
#define CLQUIRKS_DECIDE_H

#include "figures.h"
#include "identify.h"

enum clquirks_cell {
  CLQUIRKS_CELL_FINDING = 'x',
  CLQUIRKS_CELL_WORKAROUND_FAILS = 'X', /* A finding too. */
  CLQUIRKS_CELL_PASS = 'o',
  CLQUIRKS_CELL_NO_VERDICT = '-', /* Skipped or blocked. */
  CLQUIRKS_CELL_NOT_RUN = '.'
};

struct clquirks_column {
  struct clquirks_identity identity;
  const char* cells; /* One for each probe. */
};

/* What an answer rests on. Those that compare one release are in order, from the closest. */
enum clquirks_basis {
  CLQUIRKS_BASIS_FIGURES,
  CLQUIRKS_BASIS_SAME_BUILD,
  CLQUIRKS_BASIS_SAME_RELEASE,
  CLQUIRKS_BASIS_SAME_STRINGS,
  CLQUIRKS_BASIS_OTHER_MODEL,
  CLQUIRKS_BASIS_BETWEEN_RELEASES,
  CLQUIRKS_BASIS_NEAREST_RELEASE,
  CLQUIRKS_BASIS_CONFLICT,
  CLQUIRKS_BASIS_NO_VERDICT,
  CLQUIRKS_BASIS_OTHER_RELEASES,
  CLQUIRKS_BASIS_NONE
};

struct clquirks_decision {
  enum clquirks_answer answer;
  enum clquirks_basis basis;
  int columns[2]; /* The evidence, or -1. */
  int workaround_fails;
};

static inline int clquirks_is_finding(char cell) {
  return cell == CLQUIRKS_CELL_FINDING || cell == CLQUIRKS_CELL_WORKAROUND_FAILS;
}

/* Whether an answer comes from something other than this release on this model. */
static inline int clquirks_infers(const struct clquirks_decision* decision) {
  return decision->answer != CLQUIRKS_UNKNOWN && decision->basis > CLQUIRKS_BASIS_SAME_RELEASE;
}

static inline struct clquirks_decision clquirks_decided(enum clquirks_answer answer, enum clquirks_basis basis,
                                                        int first, int second) {
  const struct clquirks_decision decision = {answer, basis, {first, second}, 0};
  return decision;
}

static inline enum clquirks_basis clquirks_closeness(const struct clquirks_identity* a,
                                                     const struct clquirks_identity* b) {
  if (!*a->family || strcmp(a->family, b->family) != 0) return CLQUIRKS_BASIS_NONE;
  const int told = a->release.count > 0;
  const int same = told ? clquirks_compare(&a->release, &b->release) == CLQUIRKS_ORDER_SAME : a->build == b->build;
  if (!same) return CLQUIRKS_BASIS_OTHER_RELEASES;
  if (strcmp(a->model, b->model) != 0 || strcmp(a->instruction_set, b->instruction_set) != 0)
    return CLQUIRKS_BASIS_OTHER_MODEL;
  if (!told) return CLQUIRKS_BASIS_SAME_STRINGS;
  return a->build == b->build ? CLQUIRKS_BASIS_SAME_BUILD : CLQUIRKS_BASIS_SAME_RELEASE;
}

struct clquirks_case {
  const struct clquirks_identity* device;
  const struct clquirks_column* columns;
  int column_count;
  int probe;
  int use_nearest; /* Whether a finding of the nearest release answers what would be unknown. */
};

/* The first column that is this close to the device and has this cell, or -1. */
static inline int clquirks_find_column(const struct clquirks_case* asked, enum clquirks_basis closeness,
                                       enum clquirks_cell cell) {
  for (int i = 0; i < asked->column_count; ++i) {
    const struct clquirks_column* column = &asked->columns[i];
    if (column->cells[asked->probe] == (char)cell && clquirks_closeness(asked->device, &column->identity) == closeness)
      return i;
  }
  return -1;
}

static inline struct clquirks_decision clquirks_weigh_release(const struct clquirks_case* asked,
                                                              enum clquirks_basis closeness) {
  const int beyond_help = clquirks_find_column(asked, closeness, CLQUIRKS_CELL_WORKAROUND_FAILS);
  const int finding = beyond_help >= 0 ? beyond_help : clquirks_find_column(asked, closeness, CLQUIRKS_CELL_FINDING);
  const int pass = clquirks_find_column(asked, closeness, CLQUIRKS_CELL_PASS);
  const int no_verdict = clquirks_find_column(asked, closeness, CLQUIRKS_CELL_NO_VERDICT);
  /* A fault that one run of this very build met is there, whatever other runs say. */
  if (finding >= 0 && (pass < 0 || closeness == CLQUIRKS_BASIS_SAME_BUILD)) {
    return clquirks_decided(CLQUIRKS_AFFECTED, closeness, finding, -1);
  }
  if (finding >= 0) return clquirks_decided(CLQUIRKS_UNKNOWN, CLQUIRKS_BASIS_CONFLICT, finding, pass);
  /* A fault is likely to be on other models too, but a pass clears only the model and the release that it was on. */
  const int clears = closeness <= CLQUIRKS_BASIS_SAME_RELEASE;
  if (pass >= 0) return clquirks_decided(clears ? CLQUIRKS_UNAFFECTED : CLQUIRKS_UNKNOWN, closeness, pass, -1);
  return clquirks_decided(CLQUIRKS_UNKNOWN, no_verdict >= 0 ? CLQUIRKS_BASIS_NO_VERDICT : CLQUIRKS_BASIS_NONE,
                          no_verdict, -1);
}

/* The column with a verdict whose release is the nearest on one side of the device's, or -1. Where that release both
 * passed and failed, it is one that passed. */
static inline int clquirks_nearest(const struct clquirks_case* asked, enum clquirks_order side) {
  int nearest = -1;
  for (int i = 0; i < asked->column_count; ++i) {
    const struct clquirks_identity* identity = &asked->columns[i].identity;
    const char cell = asked->columns[i].cells[asked->probe];
    if ((!clquirks_is_finding(cell) && cell != CLQUIRKS_CELL_PASS) ||
        clquirks_closeness(asked->device, identity) != CLQUIRKS_BASIS_OTHER_RELEASES ||
        clquirks_compare(&identity->release, &asked->device->release) != side) {
      continue;
    }
    const enum clquirks_order so_far =
        nearest < 0 ? side : clquirks_compare(&asked->columns[nearest].identity.release, &identity->release);
    const int tied = so_far == CLQUIRKS_ORDER_SAME || so_far == CLQUIRKS_ORDER_NONE;
    if (so_far == side || (tied && cell == CLQUIRKS_CELL_PASS)) nearest = i;
  }
  return nearest;
}

/* Nothing is inferred between two passes, since a fault may have come and gone. */
static inline struct clquirks_decision clquirks_weigh_other_releases(const struct clquirks_case* asked) {
  const int earlier = clquirks_nearest(asked, CLQUIRKS_ORDER_EARLIER);
  const int later = clquirks_nearest(asked, CLQUIRKS_ORDER_LATER);
  if (earlier < 0 && later < 0) return clquirks_decided(CLQUIRKS_UNKNOWN, CLQUIRKS_BASIS_NONE, -1, -1);
  if (earlier >= 0 && later >= 0 && clquirks_is_finding(asked->columns[earlier].cells[asked->probe]) &&
      clquirks_is_finding(asked->columns[later].cells[asked->probe])) {
    return clquirks_decided(CLQUIRKS_AFFECTED, CLQUIRKS_BASIS_BETWEEN_RELEASES, earlier, later);
  }
  return clquirks_decided(CLQUIRKS_UNKNOWN, CLQUIRKS_BASIS_OTHER_RELEASES, earlier, later);
}

/* Whether another release that ran the probe lies between this one and the device's. */
static inline int clquirks_is_screened(const struct clquirks_case* asked, const struct clquirks_identity* measured) {
  const enum clquirks_order side = clquirks_compare(&measured->release, &asked->device->release);
  for (int i = 0; i < asked->column_count && side != CLQUIRKS_ORDER_NONE; ++i) {
    const struct clquirks_identity* other = &asked->columns[i].identity;
    if (asked->columns[i].cells[asked->probe] != CLQUIRKS_CELL_NOT_RUN &&
        strcmp(other->family, measured->family) == 0 && clquirks_compare(&measured->release, &other->release) == side &&
        clquirks_compare(&other->release, &asked->device->release) == side) {
      return 1;
    }
  }
  return 0;
}

/* A column with a finding, of the release nearest to the device's among those that ran the probe; or -1. */
static inline int clquirks_finding_of_nearest(const struct clquirks_case* asked) {
  unsigned long long least = (unsigned long long)-1;
  int finding = -1;
  for (int i = 0; i < asked->column_count; ++i) {
    const struct clquirks_identity* identity = &asked->columns[i].identity;
    const char cell = asked->columns[i].cells[asked->probe];
    if (cell == CLQUIRKS_CELL_NOT_RUN || clquirks_closeness(asked->device, identity) == CLQUIRKS_BASIS_NONE) continue;
    const unsigned long long distance = clquirks_distance(&asked->device->release, &identity->release);
    if (distance > least || (distance == least && !clquirks_is_finding(cell))) continue;
    if (clquirks_is_screened(asked, identity)) continue;
    least = distance;
    finding = clquirks_is_finding(cell) ? i : -1;
  }
  return finding;
}

/* The closest columns that ran the probe decide. */
static inline struct clquirks_decision clquirks_weigh_columns(const struct clquirks_case* asked) {
  for (int closeness = CLQUIRKS_BASIS_SAME_BUILD; closeness <= CLQUIRKS_BASIS_OTHER_MODEL; ++closeness) {
    const struct clquirks_decision decision = clquirks_weigh_release(asked, (enum clquirks_basis)closeness);
    if (decision.basis == CLQUIRKS_BASIS_CONFLICT && asked->use_nearest) {
      return clquirks_decided(CLQUIRKS_AFFECTED, CLQUIRKS_BASIS_NEAREST_RELEASE, decision.columns[0],
                              decision.columns[1]);
    }
    if (decision.basis != CLQUIRKS_BASIS_NONE) return decision;
  }
  const struct clquirks_decision decision = clquirks_weigh_other_releases(asked);
  const int nearest =
      decision.answer == CLQUIRKS_UNKNOWN && asked->use_nearest ? clquirks_finding_of_nearest(asked) : -1;
  return nearest < 0 ? decision : clquirks_decided(CLQUIRKS_AFFECTED, CLQUIRKS_BASIS_NEAREST_RELEASE, nearest, -1);
}

/* The device's own figures come first, but only a run can tell that a workaround fails. */
static inline struct clquirks_decision clquirks_decide(const struct clquirks_case* asked, const char* probe_id,
                                                       struct clquirks_reading* reading) {
  const struct clquirks_decision measured = clquirks_weigh_columns(asked);
  const enum clquirks_answer shown = clquirks_read_figures(probe_id, reading);
  struct clquirks_decision decision = measured;
  if (shown != CLQUIRKS_UNKNOWN) decision = clquirks_decided(shown, CLQUIRKS_BASIS_FIGURES, -1, -1);
  for (int i = 0; i < 2 && measured.answer == CLQUIRKS_AFFECTED; ++i) {
    const int column = measured.columns[i];
    if (column >= 0 && asked->columns[column].cells[asked->probe] == CLQUIRKS_CELL_WORKAROUND_FAILS) {
      decision.workaround_fails = 1;
    }
  }
  return decision;
}

/* Whether to switch the workaround on. One that was seen to fail never is. */
static inline int clquirks_switches_on(const struct clquirks_decision* decision, int on_if_unknown) {
  if (decision->answer == CLQUIRKS_UNKNOWN) return on_if_unknown;
  return decision->answer == CLQUIRKS_AFFECTED && !decision->workaround_fails;
}

#endif
