# The build tree links to the package, so that an edit needs no build. An installation has a copy.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/fftarena)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/fftarena/reports SYMBOLIC)
install(FILES __main__.py DESTINATION share/fftarena/reports)
install(DIRECTORY fftarena_reports DESTINATION share/fftarena/reports PATTERN __pycache__ EXCLUDE)
