/* Reads a device's family, release and model from its strings.
 * C99 and C++11: clquirks compiles this file, and copies it into the header that it exports. */
#ifndef CLQUIRKS_IDENTIFY_H
#define CLQUIRKS_IDENTIFY_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "driver_families.h"

/* Only the start of a longer string is read. */
enum { CLQUIRKS_TEXT_SIZE = 256, CLQUIRKS_RELEASE_NUMBERS = 6 };

struct clquirks_strings {
  char field[CLQUIRKS_FIELD_COUNT][CLQUIRKS_TEXT_SIZE];
};

struct clquirks_release {
  char text[CLQUIRKS_TEXT_SIZE];
  unsigned long numbers[CLQUIRKS_RELEASE_NUMBERS];
  int count;   /* 0 when the strings do not tell releases apart. */
  int series;  /* Only releases of one series have an order, and those of series 0 have none. */
  int preview; /* Comes before the release that has the same numbers. */
  int weekly;  /* The third number names a build within a week, and has no order. */
};

struct clquirks_identity {
  char family[CLQUIRKS_TEXT_SIZE];
  char model[CLQUIRKS_TEXT_SIZE];
  char instruction_set[CLQUIRKS_TEXT_SIZE]; /* Of a CPU, where it is as much a part of the model as the name is. */
  struct clquirks_release release;
  unsigned long long build; /* A hash of the version strings in full, which tells two builds of a release apart. */
};

enum clquirks_order { CLQUIRKS_ORDER_EARLIER, CLQUIRKS_ORDER_SAME, CLQUIRKS_ORDER_LATER, CLQUIRKS_ORDER_NONE };

/* <ctype.h> would follow the application's locale. */
static inline int clquirks_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline int clquirks_lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

/* Copies up to `length` bytes, trimmed and with one space for each run of them: pasted text does not keep spacing. */
static inline void clquirks_copy(char* to, const char* from, size_t length) {
  size_t size = 0;
  for (size_t i = 0; i < length && from[i] && size + 1 < CLQUIRKS_TEXT_SIZE; ++i) {
    if (!strchr(" \t\r\n", from[i])) {
      to[size++] = from[i];
    } else if (size > 0 && to[size - 1] != ' ') {
      to[size++] = ' ';
    }
  }
  if (size > 0 && to[size - 1] == ' ') --size;
  to[size] = '\0';
}

static inline void clquirks_copy_all(char* to, const char* from) { clquirks_copy(to, from, strlen(from)); }

/* Only the last star is ever given more text, which keeps a user's pattern from taking exponential time. */
static inline int clquirks_fits_alternative(const char* text, const char* pattern) {
  const char* after_star = pattern;
  const char* star_end = text;
  for (int starred = 0;;) {
    const int pattern_ended = !*pattern || *pattern == '|';
    if (*pattern == '*') {
      starred = 1;
      after_star = ++pattern;
      star_end = text;
    } else if (!*text) {
      return pattern_ended;
    } else if (!pattern_ended &&
               (*pattern == '#' ? clquirks_is_digit(*text) : clquirks_lower(*pattern) == clquirks_lower(*text))) {
      ++pattern;
      ++text;
    } else if (starred) {
      pattern = after_star;
      text = ++star_end;
    } else {
      return 0;
    }
  }
}

static inline int clquirks_fits(const char* text, const char* pattern) {
  while (!clquirks_fits_alternative(text, pattern)) {
    pattern = strchr(pattern, '|');
    if (!pattern) return 0;
    ++pattern;
  }
  return 1;
}

/* The first end of `text` that fits the pattern, or "". */
static inline const char* clquirks_find(const char* text, const char* pattern) {
  while (*text && !clquirks_fits(text, pattern)) ++text;
  return text;
}

/* Reads the numbers of "3.0-rc2+debian" and the mark of a preview, and leaves what a distribution added. */
static inline void clquirks_read_dotted(const char* start, struct clquirks_release* release) {
  const char* end = start;
  for (const char* at = start; clquirks_is_digit(*at) && release->count < CLQUIRKS_RELEASE_NUMBERS; at = end + 1) {
    unsigned long number = 0;
    for (end = at; clquirks_is_digit(*end); ++end) {
      if (number < 100000000) number = number * 10 + (unsigned long)(*end - '0');
    }
    release->numbers[release->count++] = number;
    if (*end != '.' && *end != '@') break;
  }
  if (release->count > 0 && clquirks_fits(end, "-rc*|-pre*|-dev*|~rc*")) {
    release->preview = 1;
    end += 1 + strspn(end + 1, "abcdefghijklmnopqrstuvwxyzRC0123456789");
  }
  clquirks_copy(release->text, start, (size_t)(end - start));
}

static inline void clquirks_read_date(const char* text, struct clquirks_release* release) {
  static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const char* date = clquirks_find(text, "(* # #### ##:*|(* ## #### ##:*");
  for (size_t month = 0; *date && month < 12; ++month) {
    if (strncmp(date + 1, months + 3 * month, 3) == 0 && clquirks_fits(date + 4, " # ####*| ## ####*")) {
      const char* day = date + 5;
      release->numbers[0] = strtoul(strchr(day, ' '), NULL, 10); /* NOLINT(modernize-use-nullptr) */
      release->numbers[1] = (unsigned long)month + 1;
      release->numbers[2] = strtoul(day, NULL, 10); /* NOLINT(modernize-use-nullptr) */
      release->count = 3;
      snprintf(release->text, sizeof release->text, "%lu-%02lu-%02lu", release->numbers[0], release->numbers[1],
               release->numbers[2]);
    }
  }
}

/* "v1.g13p0-01eac0": the letter is the series, and the numbers are its release and patch. */
static inline void clquirks_read_mali(const char* text, struct clquirks_release* release) {
  const char* found = clquirks_find(text, "v#.r#p#*|v#.r##p#*|v#.g#p#*|v#.g##p#*");
  if (!*found) return;
  clquirks_read_dotted(found + 4, release);
  clquirks_read_dotted(clquirks_find(found, "p*") + 1, release);
  clquirks_copy(release->text, found + 3, strcspn(found + 3, ".- "));
  release->series = clquirks_lower(found[3]);
}

/* Some builds pad the third number with zeros: 24.39.031294 is 24.39.31294. */
static inline void clquirks_read_weekly(struct clquirks_release* release) {
  release->weekly = 1;
  char* second = strchr(release->text, '.');
  char* third = second ? strchr(second + 1, '.') : second;
  while (third && third[1] == '0' && clquirks_is_digit(third[2])) memmove(third + 1, third + 2, strlen(third + 1));
}

static inline void clquirks_read_release(const struct clquirks_strings* strings, enum clquirks_scheme scheme,
                                         struct clquirks_release* release) {
  const char* driver = strings->field[CLQUIRKS_FIELD_DRIVER_VERSION];
  const char* platform = strings->field[CLQUIRKS_FIELD_PLATFORM_VERSION];
  release->series = scheme != CLQUIRKS_SCHEME_UNORDERED;
  if (scheme == CLQUIRKS_SCHEME_BUILD_DATE) {
    clquirks_read_date(driver, release);
    if (release->count == 0) clquirks_read_date(platform, release);
  } else if (scheme == CLQUIRKS_SCHEME_MALI) {
    clquirks_read_mali(strings->field[CLQUIRKS_FIELD_DEVICE_VERSION], release);
  } else if (scheme == CLQUIRKS_SCHEME_ADRENO) {
    const char* compiler = clquirks_find(driver, "E###.#*");
    clquirks_read_dotted(clquirks_find(compiler, "#*"), release);
  } else if (scheme != CLQUIRKS_SCHEME_UNTOLD) {
    /* An excerpt may lack the driver's version, which some platforms repeat in their own. */
    const char* source = *driver ? driver : clquirks_find(platform, "pocl #*|Mesa #*|AMD-APP*|Oclgrind #*");
    clquirks_read_dotted(clquirks_find(source, "#*"), release);
  }
  if (scheme == CLQUIRKS_SCHEME_YEAR_WEEK) clquirks_read_weekly(release);
  /* ROCm's build falls back on this constant, which releases from 5.6 to 7.2 report. */
  if (scheme == CLQUIRKS_SCHEME_UNORDERED && strcmp(release->text, "3581.0") == 0) release->count = 0;
  if (scheme == CLQUIRKS_SCHEME_WINDOWS && release->count == 4) {
    release->numbers[0] = release->numbers[2];
    release->numbers[1] = release->numbers[3];
    release->count = 2;
  }
  if (release->count == 0) clquirks_copy_all(release->text, driver);
}

static inline int clquirks_has_pocl_prefix(const char* name) { return clquirks_fits(name, "pthread-*|cpu-*|basic-*"); }

/* PoCL puts its own driver's name before the processor's, and since 3.1 LLVM's name for the processor too. */
static inline const char* clquirks_after_pocl_prefix(const char* name) {
  size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
  if (!name[length]) return strchr(name, '-') + 1;
  while (length > 0 && name[length - 1] != '-') --length;
  return name + length;
}

/* In "(radeonsi, renoir, LLVM 15.0.7, DRM 3.49, 6.1.0)", the chip: the first item that is none of the others. */
static inline void clquirks_append_chip(const char* list, char* model) {
  for (const char* item = list; *item && *item != ')'; item += strspn(item, ", ")) {
    const size_t length = strcspn(item, ",)");
    if (clquirks_fits(item, "LLVM *|DRM *|ACO,*|#*")) return;
    if (!clquirks_fits(item, "radeonsi,*")) {
      size_t size = strlen(model);
      if (size + length + sizeof " ()" > CLQUIRKS_TEXT_SIZE) return;
      model[size++] = ' ';
      model[size++] = '(';
      for (size_t i = 0; i < length; ++i) model[size++] = (char)clquirks_lower(item[i]);
      memcpy(model + size, ")", sizeof ")");
      return;
    }
    item += length;
  }
}

static inline void clquirks_read_model(const char* name, char* model) {
  if (clquirks_has_pocl_prefix(name)) name = clquirks_after_pocl_prefix(name);
  /* NVIDIA's later drivers put this before names that earlier ones gave without it. */
  if (clquirks_fits(name, "NVIDIA *")) name += strlen("NVIDIA ");
  /* Mesa appends the versions of LLVM and the kernel, and ROCm the target's settings. */
  const char* end = name + strlen(name);
  for (const char* at = name; *at; ++at) {
    if (clquirks_fits(at, " (*LLVM *| (*DRM *")) end = at;
  }
  const char* from_mesa = *end ? end + strlen(" (") : end;
  if (clquirks_fits(name, "gfx#*")) end = name + strcspn(name, ":+ ");
  clquirks_copy(model, name, (size_t)(end - name));
  /* Many of AMD's chips are sold as plain "Radeon Graphics". */
  clquirks_append_chip(from_mesa, model);
}

/* PoCL's name says which processor it compiles for. Of the other CPU drivers, only the machine can tell. */
static inline void clquirks_read_instruction_set(const struct clquirks_strings* strings, char* instruction_set) {
  const char* name = strings->field[CLQUIRKS_FIELD_NAME];
  if (clquirks_has_pocl_prefix(name)) {
    const char* target = strchr(name, '-') + 1;
    const char* model = clquirks_after_pocl_prefix(name);
    if (model > target) clquirks_copy(instruction_set, target, (size_t)(model - target - 1));
  } else if (*strings->field[CLQUIRKS_FIELD_TYPE]) {
    clquirks_copy_all(instruction_set, strings->field[CLQUIRKS_FIELD_INSTRUCTION_SET]);
  }
}

/* FNV-1a. */
static inline unsigned long long clquirks_hash(unsigned long long hash, const char* text) {
  for (; *text; ++text) hash = (hash ^ (unsigned char)*text) * 0x100000001B3ULL;
  return hash * 0x100000001B3ULL;
}

/* Fills in `identity`, and returns the family's row. An unknown family is named after its platform. */
static inline const struct clquirks_family* clquirks_identify(const struct clquirks_strings* strings,
                                                              struct clquirks_identity* identity) {
  const char* platform = strings->field[CLQUIRKS_FIELD_PLATFORM];
  const struct clquirks_family* family = clquirks_families();
  while (!clquirks_fits(platform, family->platform) || !clquirks_fits(strings->field[family->field], family->pattern)) {
    ++family;
  }
  memset(identity, 0, sizeof *identity);
  clquirks_copy_all(identity->family, *family->id ? family->id : platform);
  clquirks_read_model(strings->field[CLQUIRKS_FIELD_NAME], identity->model);
  clquirks_read_instruction_set(strings, identity->instruction_set);
  clquirks_read_release(strings, family->scheme, &identity->release);
  identity->build = clquirks_hash(0xCBF29CE484222325ULL, strings->field[CLQUIRKS_FIELD_PLATFORM_VERSION]);
  identity->build = clquirks_hash(identity->build, strings->field[CLQUIRKS_FIELD_DRIVER_VERSION]);
  return family;
}

static inline unsigned long clquirks_number(const struct clquirks_release* release, int place) {
  return place < release->count ? release->numbers[place] : 0;
}

/* The place of the first number in which two releases differ, or CLQUIRKS_RELEASE_NUMBERS. */
static inline int clquirks_first_difference(const struct clquirks_release* a, const struct clquirks_release* b) {
  int place = 0;
  while (place < CLQUIRKS_RELEASE_NUMBERS && clquirks_number(a, place) == clquirks_number(b, place)) ++place;
  return place;
}

/* How release `a` stands to release `b` of the same family. */
static inline enum clquirks_order clquirks_compare(const struct clquirks_release* a, const struct clquirks_release* b) {
  if (a->count == 0 || b->count == 0) return CLQUIRKS_ORDER_NONE;
  if (strcmp(a->text, b->text) == 0) return CLQUIRKS_ORDER_SAME;
  if (a->series == 0 || a->series != b->series) return CLQUIRKS_ORDER_NONE;
  const int place = clquirks_first_difference(a, b);
  if (a->weekly && place == 2) return CLQUIRKS_ORDER_NONE;
  if (place < CLQUIRKS_RELEASE_NUMBERS) {
    return clquirks_number(a, place) < clquirks_number(b, place) ? CLQUIRKS_ORDER_EARLIER : CLQUIRKS_ORDER_LATER;
  }
  if (a->preview != b->preview) return a->preview ? CLQUIRKS_ORDER_EARLIER : CLQUIRKS_ORDER_LATER;
  return CLQUIRKS_ORDER_NONE;
}

/* Less for releases that share more of their leading numbers, and then for a smaller step in the next one. It is
 * greatest where the numbers cannot be compared. */
static inline unsigned long long clquirks_distance(const struct clquirks_release* a, const struct clquirks_release* b) {
  if (a->count == 0 || b->count == 0 || a->series != b->series) return (unsigned long long)-1;
  const int place = clquirks_first_difference(a, b);
  const unsigned long left = clquirks_number(a, place), right = clquirks_number(b, place);
  return (unsigned long long)(CLQUIRKS_RELEASE_NUMBERS - place) << 32 | (left < right ? right - left : left - right);
}

#endif
