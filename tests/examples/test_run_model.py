import unittest

import support


class RunModel(unittest.TestCase):
    def test_prints_the_sums(self):
        self.assertEqual(support.run(support.program("run_model")).stdout.split(), ["11", "22", "33"])
