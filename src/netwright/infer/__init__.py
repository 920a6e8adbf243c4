"""What data says of a network's growth, of citation histories and of heavy tails."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
