list(APPEND packages libzip pugixml libcjson)
list(APPEND extra_sources src/formats/3mf/parser.cpp) # the glTF reader has enabled C++
