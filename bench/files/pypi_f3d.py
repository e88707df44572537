"""One picture by the F3D of PyPI, which has no command. Usage: pypi_f3d.py API SIZE MODEL PNG"""

import sys

import f3d

api, size, model, picture = sys.argv[1:]
f3d.Log.set_verbose_level(f3d.Log.QUIET)
engine = f3d.Engine.create_egl() if api == "egl" else f3d.Engine.create_glx(True)
engine.window.size = int(size), int(size)
engine.scene.add(model)
engine.window.render_to_image().save(picture)
