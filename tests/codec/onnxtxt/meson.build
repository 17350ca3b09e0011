sources = ['test_onnxtxt.cpp']
scripts = {'test_reference.py': 'reference'}
