"""Our signatures and the schemas of others, in one form that can be compared."""

import re

import onnx
from onnx import helper

import support

# Defaults that only the text of the specification gives, and one that the schema misspells.
BETTER_DEFAULTS = {
    ("Clip", 1, "max"): repr(3.4028234663852886e38),
    ("Clip", 1, "min"): repr(-3.4028234663852886e38),
    ("Concat", 1, "axis"): "1",
    ("GRU", 1, "direction"): "forward",
    ("Split", 1, "axis"): "0",
}


def described(parameters, attributes, is_deprecated):
    """Variables go by their first use, and only where they leave a choice."""
    first_use = {}
    lines = []
    for position, (role, name, flags, variable, types) in enumerate(parameters):
        shares = first_use.setdefault(variable, position) if len(types) > 1 else None
        lines.append((role, name, flags, shares, sorted(types)))
    return {"parameters": lines, "attributes": attributes, "deprecated": is_deprecated}


def our_signatures():
    """The official and the unofficial signatures, and the words of each string attribute."""
    official, unofficial, words = {}, {}, {}
    dump = support.run(support.program("dump_signatures")).stdout
    for block in dump.split("operator\t")[1:]:
        head, *rows = (line.split("\t") for line in block.splitlines())
        key = (head[0], head[1], int(head[2]))
        parameters = [(*row[:4], row[4:]) for row in rows if row[0] != "attribute"]
        attributes = {row[1]: (int(row[2]), row[3] == "1", row[4]) for row in rows if row[0] == "attribute"}
        words |= {(key, row[1]): row[5].split() for row in rows if row[0] == "attribute" and row[5]}
        (unofficial if head[4] == "1" else official)[key] = described(parameters, attributes, head[3] == "1")
    return official, unofficial, words


def spelled(type_text):
    return re.sub(r"\btensor\((\w+)\)", r"\1", type_text).replace(" ", "")


def default_text(attribute):
    if not attribute.type:
        return "-"
    value = helper.get_attribute_value(attribute)
    values = value if isinstance(value, list) else [value]
    return " ".join(item.decode() if isinstance(item, bytes) else repr(item) for item in values)


def schema_parameters(schema, type_of, flags_of):
    allowed = {rule.type_param_str: rule.allowed_type_strs for rule in schema.type_constraints}
    for role, formals in [("input", schema.inputs), ("output", schema.outputs)]:
        for formal in formals:
            types = {spelled(text) for text in allowed.get(type_of(formal), [type_of(formal)])}
            flags = "".join(str(int(flag)) for flag in flags_of(formal))
            yield role, formal.name.removesuffix("..."), flags, type_of(formal), types


def schema_attributes(schema):
    attributes = {}
    for name, formal in schema.attributes.items():
        default = default_text(onnx.AttributeProto.FromString(formal._default_value))
        default = BETTER_DEFAULTS.get((schema.name, schema.since_version, name), default)
        attributes[name] = (int(formal.type), formal.required, default)
    return attributes


def by_key(schemas):
    return {(schema.domain, schema.name, schema.since_version): schema for schema in schemas}
