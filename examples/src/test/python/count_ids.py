"""Prints a table's number of rows, of distinct ids, and the sum of its ids, as PyIceberg reads them."""

import sys

from pyiceberg.table import StaticTable

ids = StaticTable.from_metadata(sys.argv[1]).scan().to_arrow()["id"].to_pylist()
print(len(ids), len(set(ids)), sum(ids))
