pkg_check_modules(PNG_WRITER REQUIRED IMPORTED_TARGET libpng)
add_tests_here(PkgConfig::PNG_WRITER)
