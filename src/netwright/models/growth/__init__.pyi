from .engine import Growth as Growth
from .presets import BarabasiAlbert as BarabasiAlbert
from .presets import BianconiBarabasi as BianconiBarabasi
from .schedule import Schedule as Schedule
