list(APPEND packages libisal libdeflate libwebp spng libjpeg stb)
list(APPEND libraries gif) # giflib, which brings no pkg-config file of its own

# Labels must not depend on the fonts of the machine that draws them, so this one is built in.
find_file(PHONG_FONT OpenSans-Regular.ttf PATHS /usr/share/fonts
          PATH_SUFFIXES truetype/open-sans open-sans TTF DOC "The TrueType font of labels")
if(NOT PHONG_FONT)
  message(FATAL_ERROR "phong needs OpenSans-Regular.ttf: install fonts-open-sans, or set PHONG_FONT")
endif()
set_source_files_properties(src/image/label.c PROPERTIES OBJECT_DEPENDS ${PHONG_FONT}
                            COMPILE_DEFINITIONS LABEL_FONT="${PHONG_FONT}")
