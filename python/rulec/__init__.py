"""Phrase breaks for speech synthesis.

>>> import rulec
>>> phraser = rulec.load("en")
>>> [chunk.punctuated for chunk in phraser.phrase("The kettle is on. Sit down.").chunks()]
['The kettle is on.', 'Sit down.']
"""

from ._phraser import Phraser, Stream, Token, load
from ._result import Break, Chunk, Phrasing
from ._rulec import VERSION, PackError, languages

__all__ = ["Break", "Chunk", "PackError", "Phraser", "Phrasing", "Stream", "Token", "languages", "load"]
__version__ = VERSION
