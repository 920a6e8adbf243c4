"""Growing networks: one engine, its presets, and three models with a step of their own."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
