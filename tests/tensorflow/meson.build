sources = ['test_tensorflow.cpp']
programs = ['dump_tables.cpp']
scripts = {'test_with_tensorboard.py': 'tensorboard'}
