// Helpers change the struct that they are given. ONLY_READS gives the control, and OWN_COPY the workaround.
// The host defines CHOSEN(X) as one X(number, struct, attribute) for each case that is to run.

typedef struct {
  int first;
  int last;
} Small;

typedef struct {
  int first;
  int middle[30];
  int last;
} Large;

#define MEMBERS_Small(record, DO) \
  DO(record.first);               \
  DO(record.last)
#define MEMBERS_Large(record, DO)                    \
  DO(record.first);                                  \
  for (int i = 0; i < 30; ++i) DO(record.middle[i]); \
  DO(record.last)

#define LOAD(member) member = *in++
#define STORE(member) *out++ = member
#ifdef ONLY_READS
#define ADD(member) sum += member + step
#else
#define ADD(member) sum += (member += step)
#endif

#ifdef OWN_COPY
#define PARAMETER(Record) const Record* given
#define PROLOGUE(Record) Record record = *given;
#define ARGUMENT &mine
#else
#define PARAMETER(Record) Record record
#define PROLOGUE(Record)
#define ARGUMENT mine
#endif

#define HELPER(number, Record, attribute)                           \
  attribute int stepped_sum_##number(PARAMETER(Record), int step) { \
    PROLOGUE(Record)                                                \
    int sum = 0;                                                    \
    MEMBERS_##Record(record, ADD);                                  \
    return sum;                                                     \
  }
CHOSEN(HELPER)

// Stores the members as the caller has them after the call, and then the helper's result.
#define CALL(number, Record, attribute)                   \
  if (which == number) {                                  \
    Record mine;                                          \
    MEMBERS_##Record(mine, LOAD);                         \
    const int sum = stepped_sum_##number(ARGUMENT, step); \
    MEMBERS_##Record(mine, STORE);                        \
    *out = sum;                                           \
  }
kernel void k(global int* out, global const int* in, int which, int step) { CHOSEN(CALL) }
