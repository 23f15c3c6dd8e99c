// snprintf, ctype.h and stdlib.h give on the device what they give on the host.
// flags: -O0
// flags: -O2 -D_FORTIFY_SOURCE=2
#include "on_device.h"

#include <ctype.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { room = 420, patternCount = 24, valueCount = 24, count = patternCount * valueCount };

typedef struct {
  char pattern[16];
  double real;
  long integer;
  int length;
  char text[room];
} Trial;

static int formatList(char *text, const char *pattern, ...) {
  va_list arguments;
  va_start(arguments, pattern);
  const int length = vsnprintf(text, room, pattern, arguments);
  va_end(arguments);
  return length;
}

static void run(Trial *trial) {
  const char *pattern = trial->pattern;
  if (strchr(pattern, 'L'))
    trial->length = snprintf(trial->text, room, pattern, trial->real * 1e-300L / 3);
  else if (strpbrk(pattern, "aAeEfFgG"))
    trial->length = snprintf(trial->text, room, pattern, trial->real);
  else if (strpbrk(pattern, "lzp"))
    trial->length = sprintf(trial->text, pattern, trial->integer);
  else
    trial->length = formatList(trial->text, pattern, (int)trial->integer % 9, (int)trial->integer);
}

static void formatsMatchHost(void) {
  const char *patterns[patternCount] = {
      "%f",     "%.0f",  "%+012.3F", "%.1100f", "%e",     "%-#14.0E|", "%g",    "%#.3G",
      "%.17g",  "% .0g", "%a",       "%012.2A", "%.25Lg", "%.3La",     "%ld",   "%#lo",
      "%#20zX", "%p",    "%*hhd|",   "%.*hu",   "%0*i%%", "%+.*d",     "%#.*x", "%*c|"};
  const double reals[valueCount] = {0,        -0.0,      1,         0.5,  1.5,     2.5,
                                    -0.125,   0.1,       99.95,     1e-5, 0.0001,  123456,
                                    999999.5, 1234567.0, 1e22,      1e23, DBL_MAX, DBL_MIN,
                                    5e-324,   INFINITY,  -INFINITY, NAN,  M_PI,    0.9996};
  static Trial trials[count];
  for (int i = 0; i < count; ++i) {
    const int k = i % valueCount;
    strcpy(trials[i].pattern, patterns[i / valueCount]);
    trials[i].real = reals[k];
    trials[i].integer = k == 1 ? LONG_MIN : (long)(k * 0x9e3779b97f4a7c15) >> (63 - 5 * k / 2);
  }
#pragma omp target teams distribute parallel for map(trials)
  for (int i = 0; i < count; ++i)
    run(&trials[i]);
  for (int i = 0; i < count; ++i) {
    Trial onHost = trials[i];
    run(&onHost);
    if (strcmp(onHost.text, trials[i].text) != 0)
      fprintf(stderr, "%s gives '%s', not '%s'\n", onHost.pattern, trials[i].text, onHost.text);
    CHECK(strcmp(onHost.text, trials[i].text) == 0);
    CHECK_EQ(trials[i].length, onHost.length);
  }
}

static int ascending(const void *left, const void *right) {
  return *(const short *)left - *(const short *)right;
}

static void describe(const char *number, char text[room]) {
  char *end;
  const long parsed = strtol(number, &end, 0);
  short sorted[11];
  for (int i = 0; i < 11; ++i)
    sorted[i] = (short)((i * 7 + number[1]) % 11 * 2);
  qsort(sorted, 11, sizeof *sorted, ascending);
  const short key = 14;
  const short *found = bsearch(&key, sorted, 11, sizeof key, ascending);
  unsigned long classes = 0;
  for (int c = -1; c < 256; ++c)
    classes = classes * 31 + !isalpha(c) + 2 * !isspace(c) + 4 * !(ispunct)(c) + 8 * !isxdigit(c) +
              16 * !isprint(c) + 32 * !iscntrl(c) + toupper(c) + tolower(c);
  char *copy = strndup(number, 3);
  const int decimal = atoi(number); // NOLINT(bugprone-unchecked-string-to-number-conversion)
  snprintf(text, room, "%ld [%-6s] %lu %d %d %d %d %td %lu %5.2s %d %d %d", parsed, end,
           strtoul(number, NULL, 16), decimal, sorted[0], sorted[5], sorted[10], found - sorted,
           classes, copy, strcasecmp(number, "0X") > 0, div(number[0], 7).rem,
           snprintf(NULL, 0, "%s", number));
  free(copy);
}

static void helpersMatchHost(void) {
  char numbers[][24] = {" -42 m", "0x1Fg", "0x", "017", "+x", "99999999999999999999"};
  for (int i = 0; i < 6; ++i) {
    char onHost[room], onDevice[room];
    describe(numbers[i], onHost);
#pragma omp target map(from : onDevice)
    describe(numbers[i], onDevice);
    CHECK(strcmp(onDevice, onHost) == 0);
  }
}

static void parseReal(const char *number, char text[room]) {
  char *end;
  const double parsed = strtod(number, &end);
  snprintf(text, room, "%a %a [%s]", parsed, strtof(number, NULL), end);
}

static void realsAreParsedAsOnHost(void) {
  enum { numberCount = 20 };
  char numbers[numberCount][28] = {" -0.1x",
                                   "1e23",
                                   "9007199254740993",
                                   "9007199254740995",
                                   "9007199254740993.00001",
                                   "2.47e-324",
                                   "2.48e-324",
                                   "1.7976931348623159e308",
                                   "000.00125e+3e",
                                   "5.",
                                   ".5e",
                                   "-.",
                                   "-0",
                                   "0e999999999999",
                                   "1e-99999999999999999999",
                                   "0x1.8p-1074",
                                   "-0X.Cap3",
                                   "0xg",
                                   "-Infinit",
                                   "nan(1)?"};
  char onDevice[numberCount][room];
#pragma omp target parallel for map(from : onDevice)
  for (int i = 0; i < numberCount; ++i)
    parseReal(numbers[i], onDevice[i]);
  for (int i = 0; i < numberCount; ++i) {
    char onHost[room];
    parseReal(numbers[i], onHost);
    if (strcmp(onDevice[i], onHost) != 0)
      fprintf(stderr, "%s gives %s, not %s\n", numbers[i], onDevice[i], onHost);
    CHECK(strcmp(onDevice[i], onHost) == 0);
  }
}

static void randomNumbersFollowTheSeed(void) {
  int draws[3];
#pragma omp target map(from : draws)
  {
    srand(7);
    draws[0] = rand();
    draws[1] = rand();
    srand(7);
    draws[2] = rand();
  }
  CHECK(draws[0] >= 0 && draws[1] >= 0 && draws[0] != draws[1] && draws[0] == draws[2]);
}

int main(void) {
  requireDevice();
  formatsMatchHost();
  helpersMatchHost();
  realsAreParsedAsOnHost();
  randomNumbersFollowTheSeed();
}
