"""netwright describe"""

from netwright.cli.options import COMMON, READING, Common, File, Reading


def describe(file: File, /, *, reading: Reading = READING, common: Common = COMMON) -> None:
    """Size, degrees, components, clustering and distances."""
    from netwright.measure import summary

    common.show(summary(reading.load(file), rng=common.seed))
