sources = ['test_classes.cpp']
programs = ['exercise.cpp']
scripts = {'test_reference.py': 'reference', 'test_ways_in.py': 'system'}
dependencies = [onnxio_compat_protobuf_dep]
