"""At the default limits, a small file gets its answer from a process with little memory, time and stack."""

import resource
import subprocess
import unittest

import support

MIB = 1 << 20
CAPS = {
    resource.RLIMIT_DATA: 512 * MIB,
    resource.RLIMIT_STACK: MIB // 2,
    resource.RLIMIT_FSIZE: 8 * MIB,
    resource.RLIMIT_CPU: 20,  # seconds of its own, so a busy machine changes nothing
    resource.RLIMIT_CORE: 0,
}
HEADER = '<ir_version: 10, opset_import: ["" : 21, "my" : 1]>\n'
HUGE = 2_000_000_000
LONG_NAME = "n" * 60_000


def field(number, payload):
    """A length-delimited field of protobuf, whose length is padded to five bytes."""
    length = [len(payload) >> shift & 0x7F | 0x80 for shift in (0, 7, 14, 21)]
    return bytes([number << 3 | 2, *length, 0]) + payload


def numbered(pattern, count, separator=" "):
    """The pattern `count` times, with its number for $i and the next for $j."""
    return separator.join(pattern.replace("$i", str(i)).replace("$j", str(i + 1)) for i in range(count))


def doubling_calls(levels, argument="x"):
    """A model that stands for 2 ** levels nodes, each of which reads the argument."""
    opening = '<domain: "my", opset_import: ["" : 21, "my" : 1]>'
    return (
        f"g (float[1] {argument}) => (y) {{ y = my.F0({argument}) }}"
        + numbered(opening + "F$i (a) => (b) { c = my.F$j(a) b = my.F$j(a) }", levels)
        + f"{opening} F{levels} (a) => (b) {{ b = Relu(a) }}"
    )


def sparse(size):
    values = 'values { name: "w" data_type: 1 dims: 1 float_data: 1 }'
    indices = "indices { data_type: 7 dims: 1 int64_data: 0 }"
    graph = f'name: "g" output {{ name: "w" }} sparse_initializer {{ dims: {size} {values} {indices} }}'
    return f"ir_version: 10 opset_import {{ version: 21 }} graph {{ {graph} }}"


GROWING = {
    "huge constants": f"""g () => (a, b, c, d) <int64[2] s = {{{HUGE}, {HUGE}}}, float[1,1] f = {{1}},
        int64 zero = {{0}}, int64 one = {{1}}, int64 end = {{{HUGE}}}> {{
        a = ConstantOfShape(s) b = Tile(f, s) c = Expand(f, s) d = Range(zero, end, one) }}""",
    "huge dims without values": f"g () => (y) <float[{HUGE},{HUGE}] w = {{1}}> {{ y = Neg(w) }}",
    "a huge empty tensor": f"g () => (y) <float[{HUGE},{HUGE},0] w = {{}}> {{ y = Concat<axis = 2>(w, w) }}",
    "a huge rank": f"g (float x, int64[{HUGE}] s) => (y, z) {{ y = Reshape(x, s) z = ConstantOfShape(s) }}",
    "a doubling rank": "g (int64[1,1] y0) => (y60) {" + numbered("y$j = Gather(y$i, y$i)", 60) + "}",
    "a doubling constant": "g () => (y60) <int64[1] y0 = {1}> {"
    + numbered("y$j = Concat<axis = 0>(y$i, y$i)", 60)
    + "}",
    "a deepening type": "g (float y0) => (y4000) {" + numbered("y$j = Optional(y$i)", 4000) + "}",
    "doubling calls": doubling_calls(50),
    "nested loops": "g (float[1] v) => (w) {"
    + "w = Loop<body = b (i, c, v) => (c, w) {" * 30
    + "w = Concat<axis = 0>(v, v)"
    + "}>(, , v)" * 30
    + "}",
    "a long symbol": f"g (float[{LONG_NAME}] x) => (y0) {{" + numbered("y$i = Relu(x)", 1000) + "}",
    "a long name behind an Identity": f"g (float {LONG_NAME}) => (z) {{"
    + f"y = Identity({LONG_NAME}) z = Sum({numbered('y', 1000, ',')}) }}",
    "a long name behind a Transpose": f"g (float[1,2,3] {LONG_NAME}) => ({numbered('z$i', 1000, ',')}) {{"
    + f"y = Transpose({LONG_NAME}) {numbered('z$i = Transpose<perm = [0,2,1]>(y)', 1000)} }}",
}


class Bounds(unittest.TestCase):
    def setUp(self):
        self.folder = support.temp_folder(self)

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        return name

    def run_capped(self, program, *args):
        if b"__asan_init" in program.read_bytes():
            support.skip("a sanitizer does not fit under the caps")

        def cap():
            for kind, most in CAPS.items():
                resource.setrlimit(kind, (most, most))

        return subprocess.run(
            [program, *args], preexec_fn=cap, capture_output=True, text=True, cwd=self.folder, check=False
        )

    def check_refused(self, limit, program, *args):
        done = self.run_capped(program, *args)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertIn(f"raise limits.{limit}", done.stderr)

    def check_answered(self, model):
        """Status 1 is a fault found in the model. Hitting a cap gives 2 or a signal."""
        for command, *output in (
            ["check"],
            ["inspect", "--dot"],
            ["inspect", "--cost"],
            ["mobile"],
            ["infer-shapes", "out.onnx", "--no-sync"],
            ["simplify", "out.onnx", "--no-sync"],
        ):
            with self.subTest(command):
                done = self.run_capped(support.command(), command, model, *output)
                self.assertIn(done.returncode, (0, 1), done.stderr)

    def test_empty_messages_are_refused(self):
        count = 1_000_000
        attributes = "{}," * count + "{}"
        for name, contents in {
            "a.onnx": field(7, field(1, b"\x2a\x00" * count)),
            "a.txtpb": f"graph {{ node {{ attribute: [{attributes}] }} }}",
            "a.json": f'{{"graph": {{"node": [{{"attribute": [{attributes}]}}]}}}}',
            "a.onnxtxt": f"g () => () {{\n#@ node {{ attribute: [{attributes}] }}\ny = Relu(x) }}",
        }.items():
            with self.subTest(name):
                self.check_refused("max_expansion", support.command(), "check", self.write(name, contents))

    def test_endless_nesting_is_refused(self):
        count = 2000
        graph = b""
        for _ in range(count):
            graph = field(1, field(5, field(6, graph)))
        for name, contents in {
            "a.onnx": field(7, graph),
            "a.txtpb": "graph {" + "node { attribute { g {" * count,
            "a.json": '{"graph": {' + '"node": [{"attribute": [{"g": {' * count,
            "a.onnxtxt": "g () => () { y = If <b = " * count,
        }.items():
            with self.subTest(name):
                self.check_refused("max_depth", support.command(), "check", self.write(name, contents))

    def test_the_passes_do_not_follow_a_growing_model(self):
        for name, text in GROWING.items():
            with self.subTest(name):
                self.check_answered(self.write("a.onnxtxt", HEADER + text))
        with self.subTest("a huge sparse tensor"):
            self.check_answered(self.write("a.txtpb", sparse(HUGE)))

    def test_expanding_on_request_stops_at_the_limit(self):
        expand = support.program("expand")
        for name, modest, excessive in [
            ("sparse.txtpb", sparse(1000), sparse(HUGE)),
            ("calls.onnxtxt", HEADER + doubling_calls(8), HEADER + doubling_calls(50)),
            ("names.onnxtxt", HEADER + doubling_calls(8, LONG_NAME), HEADER + doubling_calls(12, LONG_NAME)),
        ]:
            with self.subTest(name):
                done = self.run_capped(expand, self.write(name, modest))
                self.assertEqual(done.returncode, 0, done.stderr)
                self.check_refused("max_expansion", expand, self.write(name, excessive))
