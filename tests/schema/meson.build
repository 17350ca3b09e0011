sources = ['test_structs.cpp']
programs = ['dump_tables.cpp']
scripts = {'test_descriptors.py': 'reference'}
