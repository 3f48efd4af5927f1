"""How well a model's scores agree with people's."""
