from .attachment.analysis import growth as growth
from .attachment.exponents import growth_exponents as growth_exponents
from .impact.analysis import citations as citations
from .tails.analysis import tail as tail
