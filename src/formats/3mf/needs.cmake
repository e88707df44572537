list(APPEND packages libzip expat libcjson)
