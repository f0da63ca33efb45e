from typing import Literal

Language = Literal["en", "zh"]
