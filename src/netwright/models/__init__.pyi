from . import growth as growth
from .growth import AielloChungLu as AielloChungLu
from .growth import BarabasiAlbert as BarabasiAlbert
from .growth import BianconiBarabasi as BianconiBarabasi
from .growth import ExtendedBarabasiAlbert as ExtendedBarabasiAlbert
from .growth import Growth as Growth
from .growth import Henneberg as Henneberg
from .growth import Schedule as Schedule
