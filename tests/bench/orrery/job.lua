-- The size of a run. compare.py writes its own beside a copy of these scenes.
return { n = 10000, frames = 60 }
