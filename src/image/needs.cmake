list(APPEND packages libisal libdeflate libturbojpeg libwebp spng libjpeg stb)
