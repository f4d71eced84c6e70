void advance(value* u, const value* neighbours, constant real* p) {
  const real birth = p[0], survival = p[1];
  const value count = rint(neighbours[0]), dead = 0.0f, alive = 1.0f;
  u[0] = count == birth || (count == survival && rint(u[0]) == alive) ? alive : dead;
}
