Properties = { friend = "", gun = "" }

function Update(self)
  assert(Find(self.friend) and Find(self.gun) and GetParent(self.entity):Find("queen"))
end
