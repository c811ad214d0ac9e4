-- The default environment stays, since a user waits for it too.
local stage = require("stage")

stage.camera(2, 2, 3)
stage.sun()
SetColor(CreateCube(), stage.colour(0))
