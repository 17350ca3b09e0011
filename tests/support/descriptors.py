"""Protobuf's own descriptors, in the lines that table_dump.hpp prints for our tables."""


def enum_lines(enum):
    return {f"enum {enum.full_name} {value.name} {value.number}" for value in enum.values}


def field_line(field):
    value = field
    if field.message_type and field.message_type.GetOptions().map_entry:
        key, value = field.message_type.fields
        traits = f"map{key.type}"
    elif field.is_repeated:
        traits = "list,packed" if field.is_packed else "list"
    elif field.containing_oneof:
        traits = "oneof"
    else:
        traits = "single" if field.has_presence else "single,implicit"
    target = value.message_type or value.enum_type
    name = target.full_name if target else "-"
    return f"field {field.containing_type.full_name} {field.number} {field.name} {value.type} {traits} {name}"


def descriptor_lines(messages):
    """The lines for these messages and for all that they reach."""
    lines, seen, waiting = set(), set(), list(messages)
    while waiting:
        message = waiting.pop()
        if message.full_name in seen:
            continue
        seen.add(message.full_name)
        for enum in message.enum_types:
            lines |= enum_lines(enum)
        for field in message.fields:
            if not message.GetOptions().map_entry:
                lines.add(field_line(field))
            if field.enum_type:
                lines |= enum_lines(field.enum_type)
            if field.message_type:
                waiting.append(field.message_type)
    return lines


def dumped_lines(text):
    return {line.strip() for line in text.splitlines()}
