"""Shrink the figures of a run for docs/gallery.md.

netwright reproduce --full --seed 0 --data DATA -o FOLDER
python docs/images/draw_gallery.py FOLDER
"""

import sys
from pathlib import Path

from PIL import Image

for path in Path(sys.argv[1]).glob("*.png"):
    picture = Image.open(path).convert("RGB")
    picture = picture.resize([side * 4 // 5 for side in picture.size], Image.Resampling.BOX)
    picture = picture.quantize(48, Image.Quantize.FASTOCTREE)
    picture.save(Path(__file__).parent / "gallery" / path.name, optimize=True)
