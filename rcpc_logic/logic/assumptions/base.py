class Assumption:
    name: str
