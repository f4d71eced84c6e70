void advance(value* u, const value* laplacian, constant real* p) {
  const real dt = p[0], k_ab = p[1], k_c = p[2], k_de = p[3], slow = p[4], fast = p[5], growth = p[6];
  const value a = u[0], b = u[1], c = u[2], d = u[3], e = u[4];
  const value from_a = growth * a * a * e, from_b = growth * b * b * d;
  u[0] = a + dt * (slow * laplacian[0] + from_a / c - k_ab * a);
  u[1] = b + dt * (slow * laplacian[1] + from_b / c - k_ab * b);
  u[2] = c + dt * (from_a + from_b - k_c * c);
  u[3] = d + dt * (fast * laplacian[3] + k_de * (a - d));
  u[4] = e + dt * (fast * laplacian[4] + k_de * (b - e));
}
