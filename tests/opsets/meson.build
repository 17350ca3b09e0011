sources = ['test_opsets.cpp']
scripts = {'test_results.py': 'runtime-1.26'}
