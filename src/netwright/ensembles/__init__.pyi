from .fixed_degrees import Microcanonical as Microcanonical
from .fixed_degrees import microcanonical as microcanonical
