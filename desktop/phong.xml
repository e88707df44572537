<?xml version="1.0" encoding="UTF-8"?>
<!-- The formats that phong reads and shared-mime-info 2.2 does not know. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="model/x-ply">
    <comment>PLY 3D model</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.ply"/>
    <magic>
      <match type="string" offset="0" value="ply">
        <match type="string" offset="4:5" value="format "/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="model/x-off">
    <comment>OFF 3D model</comment>
    <sub-class-of type="text/plain"/>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.off"/>
  </mime-type>
  <mime-type type="model/x-fbx">
    <comment>FBX 3D model</comment>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.fbx"/>
    <magic>
      <match type="string" offset="0" value="Kaydara FBX Binary"/>
    </magic>
  </mime-type>
  <mime-type type="model/vnd.collada+xml">
    <comment>COLLADA 3D model</comment>
    <sub-class-of type="application/xml"/>
    <generic-icon name="image-x-generic"/>
    <glob pattern="*.dae"/>
  </mime-type>
  <!-- It knows these two, but takes many such files for Tgif drawings and Nintendo ROMs. -->
  <mime-type type="model/obj">
    <glob pattern="*.obj" weight="55"/>
  </mime-type>
  <mime-type type="image/x-3ds">
    <magic>
      <match type="string" offset="0" value="MM">
        <match type="little16" offset="6" value="2"/>
      </match>
    </magic>
  </mime-type>
</mime-info>
