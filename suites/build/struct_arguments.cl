typedef struct { float value; } wrapped;
typedef struct { float real, imaginary; } two_floats;
typedef struct { char tag; short count; int whole; two_floats inner; } mixed;
typedef struct { char tag; int4 aligned; int row[20]; } large;

#ifdef IN_BUFFERS
kernel void k(global int* out, global wrapped* pw, global two_floats* pc, global mixed* pm, global large* pl, int last) {
  const wrapped w = *pw;
  const two_floats c = *pc;
  const mixed m = *pm;
  const large l = *pl;
#else
kernel void k(global int* out, wrapped w, two_floats c, mixed m, large l, int last) {
#endif
  *out++ = w.value;
  *out++ = c.real;
  *out++ = c.imaginary;
  *out++ = m.tag;
  *out++ = m.count;
  *out++ = m.whole;
  *out++ = m.inner.real;
  *out++ = m.inner.imaginary;
  *out++ = l.tag;
  *out++ = l.aligned.x;
  *out++ = l.aligned.w;
  *out++ = l.row[last + 6];
  *out = last;
}
