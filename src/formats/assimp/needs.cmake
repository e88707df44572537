# What this reader needs. The top CMakeLists.txt includes it, and reads packages and libraries.
