"""Our tables and the tf command, judged by the tensorboard package's own schema and readers."""

import csv
import json
import unittest

from google.protobuf import json_format, text_format
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.compat.proto.graph_pb2 import GraphDef

import descriptors
import support


def parse(path):
    if path.suffix == ".pb":
        return GraphDef.FromString(path.read_bytes())
    reader = json_format if path.suffix == ".json" else text_format
    return reader.Parse(path.read_text(encoding="utf-8"), GraphDef())


def tf(*args, status=0):
    return support.run(support.command(), "tf", *args, status=status)


def inspect(*args):
    return json.loads(tf("inspect", "--json", *args).stdout)


def fill(message, depth):
    """Set every field, and of a oneof the member that `depth` picks."""
    samples = {int: 7, float: 0.1, bool: True, str: "é\n", bytes: b"\0\xff"}
    for field in message.DESCRIPTOR.fields:
        oneof = field.containing_oneof
        if oneof and field != oneof.fields[depth % len(oneof.fields)]:
            continue
        held = getattr(message, field.name)
        if not field.message_type:
            if field.is_repeated:
                held.extend([{9: "a", 12: b"\x80", 8: True}.get(field.type, 1)] * 2)
            else:
                setattr(message, field.name, samples[type(held)] if not field.enum_type else 1)
        elif field.message_type.GetOptions().map_entry:
            key, value = field.message_type.fields
            for index in range(10 if depth > 3 else 1):
                name = {key.TYPE_STRING: f"k{index}", key.TYPE_FIXED64: 2**63 + index}.get(key.type, index)
                if value.message_type:
                    fill(held[name], index % 4 if depth > 3 else 0)
                else:
                    held[name] = samples[type(value.default_value)]
        elif depth > 0:
            fill(held.add() if field.is_repeated else held, depth - 1)
    return message


class Schema(unittest.TestCase):
    def test_our_tables_equal_the_descriptors(self):
        wanted = descriptors.descriptor_lines([GraphDef.DESCRIPTOR])
        # TensorBoard 2.20 is older than this type.
        wanted |= {
            "enum tensorboard.DataType DT_FLOAT4_E2M1FN 33",
            "enum tensorboard.DataType DT_FLOAT4_E2M1FN_REF 133",
        }
        dump = support.run(support.program("dump_tables")).stdout
        self.assertEqual(descriptors.dumped_lines(dump.replace("tensorflow.", "tensorboard.")), wanted)


class Formats(unittest.TestCase):
    def check_survives(self, path, graph):
        folder = support.temp_folder(self)
        for extension in (".pb", ".pbtxt", ".json"):
            there, back = folder / f"there{extension}", folder / "back.pb"
            tf("convert", path, there)
            tf("convert", there, back)
            self.assertEqual(parse(there), graph)
            self.assertEqual(parse(back), graph)
        self.assertEqual(
            (folder / "there.pbtxt").read_text(encoding="utf-8"),
            text_format.MessageToString(graph, as_utf8=True),
        )

    def test_a_graph_with_every_field(self):
        graph = fill(GraphDef(), 7)
        path = support.temp_folder(self) / "camel_case.json"
        path.write_text(json_format.MessageToJson(graph), encoding="utf-8")
        self.check_survives(path, graph)

    def test_a_graph_is_not_passed_off_as_onnx(self):
        folder = support.temp_folder(self)
        (folder / "graph.pbtxt").write_text('node { name: "x" op: "Placeholder" }')
        self.assertIn("still a TensorFlow", tf("convert", folder / "graph.pbtxt", folder / "m.onnx").stderr)

    def test_every_sample(self):
        corpus = support.corpus_folder("tf")
        for path in support.models_under(corpus, ".pb") + support.models_under(corpus, ".pbtxt"):
            with self.subTest(path.name):
                self.check_survives(path, parse(path))

    def test_tensorboard_reads_every_binary_sample(self):
        for path in support.models_under(support.corpus_folder("tf"), ".pb"):
            with self.subTest(path.name):
                folder = support.temp_folder(self) / "new" / "logs"
                tf("tensorboard", path, folder)
                self.assertEqual(EventAccumulator(str(folder)).Reload().Graph(), parse(path))


class Inspect(unittest.TestCase):
    def test_inputs_and_outputs_are_polygraphys(self):
        corpus = support.corpus_folder("tf")
        rows = list(csv.DictReader((corpus / "EXPECTED.tsv").read_text().splitlines(), delimiter="\t"))
        self.assertTrue(rows)
        for row in rows:
            with self.subTest(row["file"]):
                found = inspect(corpus / row["file"])
                self.assertEqual(found["nodes"], int(row["nodes"]))
                for side in ("inputs", "outputs"):
                    self.assertEqual(",".join(tensor["name"] for tensor in found[side]), row[side])
                marked = inspect(corpus / row["file"], "--mark-all")
                self.assertEqual(len(marked["outputs"]), int(row["mark_all_count"]))

    def test_types_shapes_and_chosen_outputs(self):
        path = support.temp_folder(self) / "graph.pbtxt"
        path.write_text("""
            node { name: "x" op: "Placeholder"
                   attr { key: "dtype" value { type: DT_HALF } }
                   attr { key: "shape" value { shape { dim { size: -1 } dim { size: 3 } } } } }
            node { name: "relu" op: "Relu" input: "x" }""")
        self.assertRegex(tf("inspect", path).stdout, r"x:0 +half\[\?,3\]")
        self.assertEqual(inspect(path)["outputs"], [{"name": "relu:0", "type": None, "shape": None}])
        chosen = inspect(path, "--output", "x")["outputs"]
        self.assertEqual(chosen, [{"name": "x:0", "type": "half", "shape": [-1, 3]}])
        self.assertIn("did you mean 'relu'", tf("inspect", path, "--output", "rely", status=2).stderr)
