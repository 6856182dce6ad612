"""The methods by which a classifier gets a risk bound."""

from symluck._extras import installed

with installed("data"):
    from symluck.data.certification._from_evidence import issue
