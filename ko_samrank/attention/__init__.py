"""Reading a model's attention. All of extraction's torch code lives here."""
