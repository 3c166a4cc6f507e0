__attribute__((unused)) static long long heddle_pick(int test, long long a, long long b) { return test ? a : b; }
