Environment.map = "sky.hdr"
CreateModel("wedge.obj")
CreateMesh({ positions = { 0, 0, 0, 1, 0, 0, 0, 1, 0 }, indices = { 1, 2, 3 } })
