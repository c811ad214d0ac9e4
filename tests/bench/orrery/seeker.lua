Properties = { friend = "" }

function Update(self)
  assert(Find(self.friend) and Find("swarm/queen") and GetParent(self.entity):Find("queen"))
end
