kernel void greet(void) { printf("plain text\n"); }

// Neighbours print different numbers of lines, with different formats.
kernel void diverge(void) {
  const int item = get_global_id(0);
  for (int turn = 0; turn < item % 4; ++turn) printf("item %d turn %d\n", item, turn);
  if (item % 3 != 0) return;
  if (item % 2) {
    printf("%s %.1f\n", "odd", item * 0.5f);
  } else {
    printf("%s %d.0\n", "even", item / 2);
  }
}

// These two end no line, which a buffered stream would wait for.
kernel void first(int n) { printf("first %d;", n); }

kernel void second(int n) { printf("%d second;", n); }

// Compilers know the first two as puts and putchar.
kernel void returning(global int* out) {
  out[0] = printf("text\n");
  out[1] = printf("\n");
  out[2] = printf("%d\n", out[2]);
}
