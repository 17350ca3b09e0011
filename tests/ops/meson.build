sources = ['test_ops.cpp']
programs = ['dump_signatures.cpp']
scripts = {'test_reference.py': 'reference', 'test_runtime.py': 'runtime'}
