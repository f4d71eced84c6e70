// Pass a pointer to the struct, and let the helper change a copy of its own.
// Probes: build.struct-parameter-is-a-copy

// Before
typedef struct {
  float position;
  float speed;
} Body;

__attribute__((noinline)) float next_position(Body body, float push) {
  body.speed += push;
  return body.position + body.speed;
}

kernel void predict(global float* out, global const Body* bodies) {
  const size_t i = get_global_id(0);
  Body body = bodies[i];
  out[i] = next_position(body, 1) - next_position(body, -1);
}

// After
typedef struct {
  float position;
  float speed;
} Body;

__attribute__((noinline)) float next_position(const Body* given, float push) {
  Body body = *given;
  body.speed += push;
  return body.position + body.speed;
}

kernel void predict(global float* out, global const Body* bodies) {
  const size_t i = get_global_id(0);
  Body body = bodies[i];
  out[i] = next_position(&body, 1) - next_position(&body, -1);
}
