"""Prints the rows of tables as PyIceberg reads them, each after its table's name.

Arguments with an equals sign are properties of the REST catalog, and the others name tables.
"""

import sys

from pyiceberg.catalog.rest import RestCatalog

catalog = RestCatalog("lake", **dict(a.split("=", 1) for a in sys.argv[1:] if "=" in a))
for name in (a for a in sys.argv[1:] if "=" not in a):
    for row in catalog.load_table(name).scan().to_arrow().to_pylist():
        print(name, ",".join(str(value) for value in row.values()))
