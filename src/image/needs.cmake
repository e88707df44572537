list(APPEND packages libisal libdeflate libturbojpeg libwebp spng libjpeg stb)
list(APPEND libraries gif) # giflib, which brings no pkg-config file of its own
