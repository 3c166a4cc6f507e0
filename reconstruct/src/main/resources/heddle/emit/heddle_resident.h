/* Above 0 while a caller has tested its callees' guards, and keeps their data on the device. */
static __thread int heddle_resident;
