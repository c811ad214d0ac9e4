-- Cubes lie apart, and all but one sleep.
Update = require("bodies")(100, 2)
