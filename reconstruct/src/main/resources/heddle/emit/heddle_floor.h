__attribute__((unused)) static long long heddle_floor(long long a, long long b) { return a / b - (a % b < 0); }
