// Vectors, members and range-based loops.
#include <cmath>
#include <vector>

struct Particle {
  double x, y, speed;
};

void normalize(std::vector<double> &values, double scale) {
  for (double &value : values)
    value = std::tanh(value / scale);
}

double energy(const std::vector<Particle> &particles) {
  double total = 0;
  for (std::size_t i = 0; i < particles.size(); i++)
    total += 0.5 * particles[i].speed * particles[i].speed;
  return total;
}
