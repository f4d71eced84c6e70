void advance(value* u, const value* neighbours, constant real* p) {
  const value count = rint(neighbours[0]), dead = 0.0f, alive = 1.0f;
  u[0] = count == 3.0f || (count == 2.0f && rint(u[0]) == alive) ? alive : dead;
}
