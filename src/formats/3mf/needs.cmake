list(APPEND packages libzip expat jansson)
