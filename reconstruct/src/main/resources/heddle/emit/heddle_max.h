__attribute__((unused)) static long long heddle_max(long long a, long long b) { return a > b ? a : b; }
