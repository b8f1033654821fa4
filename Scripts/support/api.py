"""The two JSON filters of Scripts/check-api. Each reads stdin and writes stdout.

modules: prints the modules of a package's library products, given `swift package dump-package`.
public: removes what no user can reach from a dump of `swift api-digester`.
"""

import json
import sys


def library_modules(package):
    libraries = [product for product in package["products"] if "library" in product["type"]]
    return sorted({target for product in libraries for target in product["targets"]})


def internal_symbols(node):
    if node.get("isInternal"):
        yield node["usr"]
    for child in node.get("children", []) + node.get("accessors", []):
        yield from internal_symbols(child)


def without(symbols, node):
    # Conformances are filtered too, since a public type may adopt a `package` protocol.
    for key in "children", "accessors", "conformances":
        if key in node:
            node[key] = [without(symbols, child) for child in node[key] if child.get("usr") not in symbols]
    return node


document = json.load(sys.stdin)
if sys.argv[1] == "modules":
    print(*library_modules(document))
else:
    root = document["ABIRoot"]
    json.dump({"ABIRoot": without(set(internal_symbols(root)), root)}, sys.stdout, indent=1)
