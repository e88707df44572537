# What the benchmark and tests/opengl share: OpenGL, the scenes, and the comparison of pictures.
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
file(GLOB peer_sources CONFIGURE_DEPENDS *.c)
add_library(peer STATIC ${peer_sources})
target_compile_definitions(peer PRIVATE GL_GLEXT_PROTOTYPES EGL_NO_X11)
target_include_directories(peer PUBLIC ..)
target_link_libraries(peer PUBLIC phong_static OpenGL::OpenGL OpenGL::EGL)
