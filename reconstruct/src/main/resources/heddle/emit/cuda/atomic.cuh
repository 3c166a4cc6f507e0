namespace heddle {

/* Replaces a number with some function of it, through the word that holds it. */
template <typename T, typename Change> __device__ void exchange(T *place, Change change) {
  typedef typename word<(sizeof(T) > 4)>::type Word;
  size_t within = (size_t)place % sizeof(Word);
  Word *whole = (Word *)((char *)place - within), seen = *whole, expected;
  do {
    Word next = expected = seen;
    T value;
    memcpy(&value, (char *)&next + within, sizeof value);
    change(value);
    memcpy((char *)&next + within, &value, sizeof value);
    seen = atomicCAS(whole, expected, next);
  } while (seen != expected);
}

template <typename T> constexpr bool is_integer = (T)0.5 == 0;

template <typename T, typename Term> __device__ void add(T *place, Term term) {
  typedef typename word<(sizeof(T) > 4)>::type Word;
  if constexpr (is_integer<T> && is_integer<Term> && sizeof(T) >= 4) {
    atomicAdd((Word *)place, (Word)term);
  } else if constexpr (!is_integer<T> && sizeof(T) == sizeof(*place + term)) {
    /* The hardware's sum of floats flushes tiny ones, which no larger term can notice. */
    if (sizeof(T) == 8 || term > 1e-30f || term < -1e-30f) atomicAdd(place, (T)term);
    else exchange(place, [&](T &value) { value += term; });
  } else {
    exchange(place, [&](T &value) { value += term; });
  }
}

/* Takes the place of a number in a statement that updates it. */
template <typename T> struct shared_number {
  T *place;
  template <typename Term> __device__ void operator+=(Term term) { add(place, term); }
  template <typename Term> __device__ void operator-=(Term term) { add(place, -(decltype(*place + term))term); }
  template <typename Term> __device__ void operator*=(Term by) { exchange(place, [&](T &own) { own *= by; }); }
  template <typename Term> __device__ void operator&=(Term by) { exchange(place, [&](T &own) { own &= by; }); }
  template <typename Term> __device__ void operator|=(Term by) { exchange(place, [&](T &own) { own |= by; }); }
  template <typename Term> __device__ void operator^=(Term by) { exchange(place, [&](T &own) { own ^= by; }); }
  __device__ void operator++() { add(place, 1); }
  __device__ void operator++(int) { add(place, 1); }
  __device__ void operator--() { add(place, -1); }
  __device__ void operator--(int) { add(place, -1); }
};

template <typename T> __device__ shared_number<T> atomic(T &place) { return {&place}; }

}  // namespace heddle
