-- Cubes fall into one pile.
Update = require("bodies")(16, 1.1)
