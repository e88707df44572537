list(APPEND packages libisal libdeflate libturbojpeg libwebp)
