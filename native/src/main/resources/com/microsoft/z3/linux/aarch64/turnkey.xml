<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE properties SYSTEM "http://java.sun.com/dtd/properties.dtd">
<properties>
<comment>Hides z3-turnkey's list of libraries to unpack. Toolchain loads them from the cache.</comment>
</properties>
